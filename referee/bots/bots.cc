#include "referee/bots/bots.h"

#include <array>

#include "referee/status.h"
#include "referee/text/parse.h"

namespace unoref {

absl::StatusOr<decltype(&Careful)> FindBot(absl::string_view name) {
  ASSIGN_OR_RETURN(
      const int index,
      ParseChoice("built-in bot", name, {"random", "careful", "search"}));
  return std::array{RandomAction, Careful, Search}[index];
}

}  // namespace unoref
