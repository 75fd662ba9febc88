#pragma once

#include <google/protobuf/text_format.h>

#include <string>

#include "absl/strings/ascii.h"

namespace unoref {

// On one line. A current Protobuf varies its ShortDebugString on purpose.
inline std::string MessageText(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  if (!printer.PrintToString(message, &text)) return "unprintable";
  return std::string(absl::StripTrailingAsciiWhitespace(text));
}

}  // namespace unoref
