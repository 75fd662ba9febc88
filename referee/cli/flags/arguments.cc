#include "referee/cli/flags/arguments.h"

#include <filesystem>
#include <iostream>

#include "referee/platform/text/parse.h"

namespace unoref {

std::string Value::path() const {
  return std::filesystem::path(directory) / text;
}

void Arguments::Add(const std::string& name, Value value) {
  values_[name].push_back(std::move(value));
}

const Value* Arguments::Find(const std::string& name) const {
  return All(name).empty() ? nullptr : &All(name).back();
}

const std::vector<Value>& Arguments::All(const std::string& name) const {
  static const std::vector<Value> kNone;
  const auto found = values_.find(name);
  return found == values_.end() ? kNone : found->second;
}

void Arguments::SayUnused(const std::string& name,
                          absl::string_view reason) const {
  if (Has(name) && Find(name)->place == "--" + name) {
    std::cerr << "--" << name << " has no effect, since " << reason << "\n";
  }
}

std::string Arguments::Text(const std::string& name) const {
  return Has(name) ? Find(name)->text : "";
}

absl::StatusOr<int> Arguments::Int(const std::string& name, int least, int most,
                                   int fallback) const {
  if (!Has(name)) return fallback;
  return Read(name, "", [&](const std::string& text) {
    return ParseInt(text, least, most);
  });
}

}  // namespace unoref
