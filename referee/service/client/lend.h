#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "referee/agents/source/spec.h"
#include "referee/service/client/client.h"

namespace unoref {

// The client's side of ConnectAgent, for a command or an address. It starts the
// agent again if it exits, and connects again if the call breaks, so it returns
// only an error. `on_change` gets NAME@VERSION, or why the call broke.
absl::Status Lend(
    Client& client, const Spec& spec, const std::string& name,
    absl::FunctionRef<void(const absl::StatusOr<std::string>&)> on_change);

}  // namespace unoref
