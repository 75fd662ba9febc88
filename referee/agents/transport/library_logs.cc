#include "referee/agents/transport/library_logs.h"

#include <cstdlib>

// Each library had a log of its own before it took up Abseil's.
#if UNOREF_GRPC_HAS_OWN_LOG
#include <grpc/support/log.h>
#endif
#if UNOREF_PROTOBUF_HAS_OWN_LOG
#include <google/protobuf/stubs/logging.h>
#else
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#endif

namespace unoref {

void SilenceLibraryLogs() {
  if (std::getenv("GRPC_VERBOSITY") != nullptr) return;
#if UNOREF_GRPC_HAS_OWN_LOG
  gpr_set_log_function([](gpr_log_func_args*) {});
#endif
#if UNOREF_PROTOBUF_HAS_OWN_LOG
  google::protobuf::SetLogHandler(nullptr);
#else
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
#endif
}

}  // namespace unoref
