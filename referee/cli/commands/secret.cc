#include "referee/game/chance/secret.h"

#include <fcntl.h>

#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/system/random.h"

namespace unoref {
namespace {

absl::StatusOr<int> MakeSecret(const Arguments& arguments) {
  const std::string path = arguments.Text("file");
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.valid() && errno == EEXIST) {
    return BadInput(path,
                    " exists, and may be a secret that you have committed to; "
                    "choose a new name");
  }
  if (!file.valid()) return SystemError("write", path);
  const Secret secret = FreshSecret();
  if (!file.Write(ToHex(secret) + "\n") || fsync(file.get()) != 0) {
    absl::Status failure = SystemError("write", path);
    unlink(path.c_str());
    return failure;
  }
  std::cout << R"({"commitment":")" << ToHex(Commitment(secret)) << "\"}\n";
  return kDone;
}

}  // namespace

Command SecretCommand() {
  return {"secret",
          "Make a contest's secret, and print the commitment to publish",
          {{"file", Flag::Type::kOperand, "FILE", "A new file for the secret"},
           AlwaysJsonFlag()},
          MakeSecret};
}

}  // namespace unoref
