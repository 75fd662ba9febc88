// replay/web, as the build bundled it.
#pragma once

namespace unoref {

extern const char* const kPageHtml;
extern const char* const kPageScript;
extern const char* const kPageStyle;

}  // namespace unoref
