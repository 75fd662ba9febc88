#include "referee/agents/source/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <clocale>
#include <map>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;
using Archive = std::unique_ptr<archive, decltype(&archive_free)>;

constexpr int kMaxUploadEntries = 20'000;
constexpr size_t kMaxPathParts = 50;

// libarchive converts names to the thread's encoding.
auto InUtf8() {
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return absl::Cleanup([before = uselocale(kUtf8)] { uselocale(before); });
}

size_t MaxUnpackedSize(int mebibytes) { return size_t{8} * mebibytes << 20; }

absl::Status TooBig(int mebibytes) {
  return BadInput("an agent may have ", WithCommas(kMaxUploadEntries),
                  " files of ", WithCommas(8 * mebibytes),
                  " MiB in all, which pack into ", mebibytes,
                  " MiB; name what it does not need in its .gitignore");
}

// Empty for what a Mac adds to an archive, and for the top folder.
absl::StatusOr<fs::path> CleanPath(const char* name) {
  if (name == nullptr)
    return BadInput("a file's name in the upload is not UTF-8");
  const std::vector<std::string> parts =
      absl::StrSplit(name, absl::ByAnyChar("/\\"), absl::SkipEmpty());
  if (*name == '/' || std::ranges::count(parts, "..") > 0) {
    return BadInput(Quoted(name), " leads out of the agent's folder");
  }
  if (parts.size() > kMaxPathParts) {
    return BadInput(Quoted(name), " is over ", kMaxPathParts, " folders deep");
  }
  fs::path path;
  for (const std::string& part : parts) {
    if (part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._")) {
      return fs::path();
    }
    if (part != ".") path /= part;
  }
  return path;
}

class Unpacker {
 public:
  Unpacker(fs::path scratch, int mebibytes)
      : scratch_(std::move(scratch)), mebibytes_(mebibytes) {
    for (const auto support :
         {archive_read_support_format_tar, archive_read_support_format_zip,
          archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
          archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
      support(archive_.get());
    }
  }

  absl::StatusOr<fs::path> Run(absl::string_view upload) {
    if (archive_read_open_memory(archive_.get(), upload.data(),
                                 upload.size()) != ARCHIVE_OK) {
      return Unreadable();
    }
    archive_entry* entry = nullptr;
    for (int count = 1;; ++count) {
      const int result = archive_read_next_header(archive_.get(), &entry);
      if (result == ARCHIVE_EOF) break;
      if (result < ARCHIVE_WARN) return Unreadable();
      if (count > kMaxUploadEntries) return TooBig(mebibytes_);
      RETURN_IF_ERROR(Take(entry));
    }
    ASSIGN_OR_RETURN(fs::path root, FindRoot());
    RETURN_IF_ERROR(MakeLinks(root));
    return root;
  }

 private:
  absl::Status Unreadable() const {
    const char* cause = archive_error_string(archive_.get());
    return BadInput("the upload cannot be read as a zip or a tar: ",
                    Printable(cause != nullptr ? cause : "it is damaged"));
  }

  absl::StatusOr<std::string> ReadData(archive_entry* entry) {
    if (static_cast<uint64_t>(archive_entry_size(entry)) > room_)
      return TooBig(mebibytes_);
    std::string data;
    while (true) {
      const ssize_t size =
          archive_read_data(archive_.get(), buffer_.data(), buffer_.size());
      if (size < 0) return Unreadable();
      if (size == 0) return data;
      if (static_cast<size_t>(size) > room_) return TooBig(mebibytes_);
      room_ -= size;
      data.append(buffer_, 0, size);
    }
  }

  absl::Status Take(archive_entry* entry) {
    ASSIGN_OR_RETURN(const fs::path name,
                     CleanPath(archive_entry_pathname(entry)));
    ASSIGN_OR_RETURN(std::string data, ReadData(entry));
    if (name.empty()) return absl::OkStatus();
    const fs::path path = scratch_ / name;
    RETURN_IF_ERROR(MakeFolders(
        archive_entry_filetype(entry) == AE_IFDIR ? name : name.parent_path()));
    if (const char* target = archive_entry_symlink(entry)) {
      links_[path] = target;
    } else if (const char* original = archive_entry_hardlink(entry)) {
      ASSIGN_OR_RETURN(const fs::path first, CleanPath(original));
      // A build would turn each link into a copy.
      const size_t size = fs::file_size(scratch_ / first);
      if (size > room_) return TooBig(mebibytes_);
      room_ -= size;
      fs::create_hard_link(scratch_ / first, path);
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      if (data.starts_with("#!") || name.extension() == ".sh") {
        // What follows a NUL is a packed program, not a script.
        if (!absl::StrContains(data, '\0'))
          absl::StrReplaceAll({{"\r\n", "\n"}}, &data);
      }
      const Descriptor file(
          open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700));
      if (!file.valid() || !file.Write(data)) {
        throw fs::filesystem_error("", path, {errno, std::generic_category()});
      }
      fs::permissions(path, fs::perms(0755));
    } else if (archive_entry_filetype(entry) != AE_IFDIR) {
      return BadInput(Quoted(name.native()),
                      " is not a file, a folder or a link");
    }
    return absl::OkStatus();
  }

  absl::Status MakeFolders(const fs::path& name) {
    fs::path path = scratch_;
    for (const fs::path& part : name) {
      path /= part;
      if (!fs::create_directory(path)) continue;
      if (++folders_ > kMaxUploadEntries) return TooBig(mebibytes_);
      fs::permissions(path, fs::perms(0755));
    }
    return absl::OkStatus();
  }

  // Goes into folders that wrap just one other, whatever files are beside it.
  absl::StatusOr<fs::path> FindRoot() const {
    fs::path root = scratch_;
    while (!fs::is_regular_file(root / "agent.toml")) {
      std::vector<fs::directory_entry> inside(fs::directory_iterator(root), {});
      std::erase_if(inside,
                    [](const auto& entry) { return !entry.is_directory(); });
      if (inside.size() != 1) {
        return BadInput(
            R"(the upload has no agent.toml at its top; it needs one, with run = "COMMAND")");
      }
      root = inside[0];
    }
    return root;
  }

  // Last, and in real folders, so that nothing is written through one.
  absl::Status MakeLinks(const fs::path& root) const {
    for (const auto& [path, target] : links_) fs::create_symlink(target, path);
    const std::string inside = fs::canonical(root) / "";
    for (const auto& [path, target] : links_) {
      const std::string end =
          fs::weakly_canonical(path.parent_path() / target) / "";
      if (target.is_absolute() || !end.starts_with(inside)) {
        return BadInput("the link ",
                        Quoted(path.lexically_relative(scratch_).native()),
                        " leads out of the agent's folder");
      }
    }
    return absl::OkStatus();
  }

  const fs::path scratch_;
  const int mebibytes_;
  const Archive archive_{archive_read_new(), archive_free};
  std::string buffer_ = std::string(size_t{1} << 16, '\0');
  size_t room_ = MaxUnpackedSize(mebibytes_);
  int folders_ = 0;
  std::map<fs::path, fs::path> links_;
};

}  // namespace

absl::StatusOr<std::string> Pack(const std::string& folder,
                                 const std::vector<std::string>& paths,
                                 int mebibytes) {
  if (paths.size() > kMaxUploadEntries) return At(folder, TooBig(mebibytes));
  const auto restore_locale = InUtf8();
  // Its pages take no memory until they are written.
  const size_t most = static_cast<size_t>(mebibytes) << 20;
  const auto upload = std::make_unique_for_overwrite<char[]>(most);
  size_t used = 0;
  const Archive out(archive_write_new(), archive_free);
  archive_write_set_format_gnutar(out.get());
  archive_write_add_filter_gzip(out.get());
  archive_write_set_options(out.get(), "gzip:!timestamp");
  archive_write_open_memory(out.get(), upload.get(), most, &used);
  size_t room = MaxUnpackedSize(mebibytes);
  for (const std::string& path : paths) {
    std::error_code error;
    const fs::path file = fs::path(folder) / path;
    if (fs::file_size(file, error) > room) return At(folder, TooBig(mebibytes));
    ASSIGN_OR_RETURN(const std::string data, ReadWholeFile(file, room));
    room -= data.size();
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(
        archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0755);
    archive_entry_set_size(entry.get(), std::ssize(data));
    if (archive_write_header(out.get(), entry.get()) < ARCHIVE_WARN ||
        archive_write_data(out.get(), data.data(), data.size()) < 0) {
      return At(folder, TooBig(mebibytes));
    }
  }
  if (archive_write_close(out.get()) != ARCHIVE_OK)
    return At(folder, TooBig(mebibytes));
  return std::string(upload.get(), used);
}

absl::StatusOr<fs::path> Unpack(absl::string_view upload,
                                const fs::path& scratch, int mebibytes) {
  if (std::ssize(upload) > int64_t{mebibytes} << 20) return TooBig(mebibytes);
  const auto restore_locale = InUtf8();
  bool has_scratch = false;
  try {
    fs::create_directories(scratch);
    fs::permissions(scratch, fs::perms(0755));
    has_scratch = true;
    return Unpacker(scratch, mebibytes).Run(upload);
  } catch (const fs::filesystem_error& error) {
    const int code = error.code().value();
    const bool ours = !has_scratch || code == ENOSPC || code == EIO ||
                      code == EDQUOT || code == EROFS || code == EMFILE;
    return absl::Status(ours ? absl::StatusCode::kUnavailable
                             : absl::StatusCode::kInvalidArgument,
                        absl::StrCat("cannot unpack ",
                                     Quoted(error.path1().filename().native()),
                                     ": ", error.code().message()));
  }
}

}  // namespace unoref
