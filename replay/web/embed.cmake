# Writes index.html and the bundles in ${OUT} as C++ strings.
file(READ index.html html)
file(READ ${OUT}/main.js script)
file(READ ${OUT}/style.css style)
file(WRITE ${OUT}/pages.cc "#include \"replay/site/pages.h\"
const char* const unoref::kPageHtml = R\"unoref(${html})unoref\";
const char* const unoref::kPageScript = R\"unoref(${script})unoref\";
const char* const unoref::kPageStyle = R\"unoref(${style})unoref\";
")
