#pragma once

#include <map>
#include <string>

#include "referee/play/log/folder.h"

namespace unoref {

// Files of a log that came from a database or the network.
class MemoryFolder final : public Folder {
 public:
  MemoryFolder(const std::string& name, std::string bytes) {
    files_[name] = std::move(bytes);
  }

  const std::string& bytes(const std::string& name) const {
    return files_.at(name);
  }

  absl::StatusOr<std::vector<std::string>> List() const override {
    std::vector<std::string> names;
    names.reserve(files_.size());
    for (const auto& [name, bytes] : files_) names.push_back(name);
    return names;
  }
  absl::StatusOr<int64_t> Size(const std::string& name) const override {
    if (!files_.contains(name)) return absl::NotFoundError(name);
    return std::ssize(bytes(name));
  }
  absl::Status Read(const std::string& name, int64_t offset, int64_t size,
                    std::string& out) const override {
    out.append(bytes(name), offset, size);
    return absl::OkStatus();
  }
  absl::Status Append(const std::string& name,
                      absl::string_view bytes) override {
    files_[name].append(bytes.data(), bytes.size());
    return absl::OkStatus();
  }
  absl::Status Truncate(const std::string& name, int64_t size) override {
    files_[name].resize(size);
    return absl::OkStatus();
  }
  absl::Status Rename(const std::string& from, const std::string& to) override {
    files_[to] = std::move(files_.extract(from).mapped());
    return absl::OkStatus();
  }
  absl::Status Remove(const std::string& name) override {
    files_.erase(name);
    return absl::OkStatus();
  }

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace unoref
