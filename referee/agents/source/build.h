#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/platform/threads/core_claim.h"

namespace unoref {

// Runs a folder's `build`, and returns its output as indented lines. A failure
// of the build itself is InvalidArgument. Any thread may call it. With a
// `claim`, a sandboxed build runs only while it is granted a core.
absl::StatusOr<std::string> Build(const Spec& spec, const std::string& name,
                                  CoreClaim* claim = nullptr);

// The same, after calling `announce`. It is skipped if the last
// one succeeded, and since then the folder's hash and this program are the same
// and nothing in its top two levels is gone.
absl::Status BuildIfChanged(const Spec& spec, const std::string& name,
                            absl::FunctionRef<void()> announce);

}  // namespace unoref
