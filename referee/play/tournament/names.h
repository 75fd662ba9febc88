// Agents' names, and what the SPECs in a header say of them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/play/log/run_file.h"

namespace unoref {

inline constexpr int kMaxNameLength = 32;

// Up to 32 letters and digits of any script, `_`, `-` and `.`.
absl::Status CheckName(absl::string_view name, const char* whose);
inline absl::Status CheckAgentName(absl::string_view name) {
  return CheckName(name, "an agent");
}

// The NAME of a server's agent, whose SPEC is NAME@VERSION.
inline std::string HostedName(const stored::Agent& agent) {
  return agent.spec().substr(0, agent.spec().find('@'));
}

inline bool IsBuiltin(const stored::Agent& agent) {
  return agent.spec().starts_with("builtin:");
}

inline bool AllBuiltin(const stored::Header& header) {
  return std::ranges::all_of(header.agents(), IsBuiltin);
}

// The SPEC of the first agent of `unoref play`. No flag takes it.
inline constexpr const char* kPersonSpec = "builtin:person";

inline bool HasPerson(const stored::Header& header) {
  return !header.agents().empty() && header.agents(0).spec() == kPersonSpec;
}

// The nearest thing to `text` that is a name.
std::string ToAgentName(absl::string_view text, int length = kMaxNameLength);

// Reads [NAME=]SPEC. An `=` after a `:`, a `/` or a `,` belongs to a command, a
// path or a parameter.
absl::StatusOr<stored::Agent> SplitName(const std::string& text);

using AgentList = google::protobuf::RepeatedPtrField<stored::Agent>;

// Gives each agent without a name its stem, numbered if that is not its alone.
void NameTheRest(const std::vector<std::string>& stems, AgentList& agents);

}  // namespace unoref
