// replay/web, as the build bundled it.
#pragma once

namespace unoref {

extern const char* const kPageHtml;
extern const char* const kPageScript;
extern const char* const kPageStyle;

// Where kPageHtml loads the other two.
inline constexpr const char* kScriptTag =
    R"(<script type="module" src="main.js"></script>)";
inline constexpr const char* kStyleTag =
    R"(<link rel="stylesheet" href="style.css" />)";

}  // namespace unoref
