#include "referee/game/bots/bots.h"

#include <array>

#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"

namespace unoref {

absl::StatusOr<BuiltinBot> FindBot(absl::string_view name) {
  ASSIGN_OR_RETURN(const int index,
                   ParseChoice("built-in bot", name,
                               {"random", "careful", "search", "expert"}));
  return std::array{RandomAction, Careful, Search, Expert}[index];
}

}  // namespace unoref
