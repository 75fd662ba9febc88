// The input is an upload. It is unpacked as it is, and again as a tar that its
// bytes describe, since few changes get past a real archive's checksums.
#include <archive.h>
#include <archive_entry.h>
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <filesystem>

#include "referee/agents/source/archive.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

std::string TakePath(FuzzedDataProvider& input) {
  std::string path;
  for (int parts = input.ConsumeIntegralInRange(1, 5); parts > 0; --parts) {
    path += input.PickValueInArray(
        {"agent.toml", "a", "b", "a.sh", "..", ".", "", "._a", "\xFF"});
    if (parts > 1) path += input.PickValueInArray({"/", "/", "\\"});
  }
  return path;
}

std::string DescribedTar(FuzzedDataProvider input) {
  std::string tar(size_t{1} << 16, '\0');
  size_t used = 0;
  archive* out = archive_write_new();
  archive_write_set_format_gnutar(out);
  archive_write_open_memory(out, tar.data(), tar.size(), &used);
  for (int count = 0; count < 12 && input.remaining_bytes() > 0; ++count) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, TakePath(input).c_str());
    const auto type =
        input.PickValueInArray({AE_IFREG, AE_IFDIR, AE_IFLNK, AE_IFIFO});
    archive_entry_set_mode(entry, type | 0644);
    if (type == AE_IFLNK)
      archive_entry_set_symlink(entry, TakePath(input).c_str());
    if (type == AE_IFREG && input.ConsumeBool())
      archive_entry_set_hardlink(entry, TakePath(input).c_str());
    const std::string data = input.ConsumeRandomLengthString(8);
    archive_entry_set_size(entry, std::ssize(data));
    archive_write_header(out, entry);
    archive_write_data(out, data.data(), data.size());
    archive_entry_free(entry);
  }
  archive_write_free(out);
  tar.resize(used);
  return tar;
}

// Nothing is written outside the folder, and nothing accepted leads out of it.
void CheckUnpacking(absl::string_view upload) {
  const TemporaryPath home("unoref-fuzz-" + RandomId());
  const fs::path scratch = home.get() / "scratch";
  const absl::StatusOr<fs::path> root =
      Unpack(upload, scratch, /*mebibytes=*/1);
  for (const auto& entry : fs::directory_iterator(home.get())) {
    if (entry.path() != scratch) std::abort();
  }
  if (!root.ok()) return;
  if (!fs::is_regular_file(*root / "agent.toml")) std::abort();
  const std::string inside = fs::canonical(*root) / "";
  for (const auto& entry : fs::recursive_directory_iterator(*root)) {
    std::error_code dangling;
    const std::string end = fs::canonical(entry, dangling) / "";
    if (!dangling && !end.starts_with(inside)) std::abort();
  }
}

}  // namespace
}  // namespace unoref

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  unoref::CheckUnpacking({reinterpret_cast<const char*>(data), size});
  unoref::CheckUnpacking(unoref::DescribedTar({data, size}));
  return 0;
}
