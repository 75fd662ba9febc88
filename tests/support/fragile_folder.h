// A Folder in memory that can tear a write, and lose what was not synced.
#pragma once

#include <map>
#include <string>

#include "absl/strings/match.h"
#include "referee/game/chance/rng.h"
#include "referee/play/log/folder.h"

namespace unoref {

class FragileFolder final : public Folder {
 public:
  std::string& operator[](const std::string& name) {
    return files_[name].bytes;
  }

  // That many more changes succeed, and the next fails part of the way.
  void FailAfter(int changes, uint32_t seed) {
    changes_left_ = changes;
    seeds_ = Rng(seed);
  }

  // Each file keeps some of what was not synced, perhaps with zeros after it.
  void LosePower() {
    for (auto& [name, file] : files_) {
      const auto unsynced = static_cast<int>(file.bytes.size() - file.synced);
      const size_t size = file.bytes.size();
      file.bytes.resize(file.synced + seeds_.Below(unsynced + 1));
      if (seeds_.Below(2) == 0) file.bytes.resize(size);
      file.synced = file.bytes.size();
    }
  }

  absl::StatusOr<std::vector<std::string>> List() const override {
    std::vector<std::string> names;
    for (const auto& [name, file] : files_) {
      if (absl::EndsWith(name, kLogSuffix)) names.push_back(name);
    }
    return names;
  }

  absl::StatusOr<int64_t> Size(const std::string& name) const override {
    if (!files_.contains(name)) return absl::NotFoundError(name);
    return std::ssize(files_.at(name).bytes);
  }

  absl::Status Read(const std::string& name, int64_t offset, int64_t size,
                    std::string& out) const override {
    out.append(files_.at(name).bytes, offset, size);
    return absl::OkStatus();
  }

  absl::Status Append(const std::string& name,
                      absl::string_view bytes) override {
    File& file = files_[name];
    const bool fails = Fails();
    const auto size = static_cast<int>(bytes.size());
    file.bytes.append(bytes.data(),
                      fails ? std::min(seeds_.Below(size * 2), size) : size);
    if (!fails) file.synced = file.bytes.size();
    return Outcome(fails);
  }

  absl::Status Truncate(const std::string& name, int64_t size) override {
    return Change([&] {
      files_[name].bytes.resize(size);
      files_[name].synced = size;
    });
  }

  absl::Status Rename(const std::string& from, const std::string& to) override {
    return Change([&] { files_[to] = files_.extract(from).mapped(); });
  }

  absl::Status Remove(const std::string& name) override {
    return Change([&] { files_.erase(name); });
  }

 private:
  struct File {
    std::string bytes;
    size_t synced = 0;
  };

  bool Fails() { return changes_left_-- == 0; }

  static absl::Status Outcome(bool fails) {
    return fails ? absl::UnavailableError("the disk failed") : absl::OkStatus();
  }

  template <typename Apply>
  absl::Status Change(Apply apply) {
    const bool fails = Fails();
    if (!fails || seeds_.Below(2) == 0) apply();
    return Outcome(fails);
  }

  std::map<std::string, File> files_;
  int changes_left_ = -1;
  Rng seeds_;
};

}  // namespace unoref
