// replay/web, as the build bundled it.
#ifndef REPLAY_SITE_PAGES_H_
#define REPLAY_SITE_PAGES_H_

namespace unoref {

extern const char* const kPageHtml;
extern const char* const kPageScript;
extern const char* const kPageStyle;

}  // namespace unoref

#endif  // REPLAY_SITE_PAGES_H_
