#include "referee/agents/sandbox/bubblewrap.h"

#include <glob.h>
#include <sys/stat.h>

#include "absl/types/span.h"
#include "referee/agents/sandbox/init.h"
#include "referee/platform/system/installation.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// Its options are all in bubblewrap 0.8.
class CommandLine {
 public:
  template <typename... Words>
  void Add(const Words&... words) {
    (absl::StrAppend(&text_, " ", ShellWord(absl::StrCat(words))), ...);
  }

  void AddTmpfs(absl::string_view path, int64_t size) {
    Add("--perms", "0777", "--size", size, "--tmpfs", path);
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_ = "exec";
};

void AddNamespaces(CommandLine& line) {
  line.Add("--unshare-pid", "--as-pid-1", "--unshare-net", "--unshare-ipc",
           "--unshare-cgroup-try", "--unshare-uts", "--hostname", "sandbox",
           "--cap-drop", "ALL");
  if (getuid() == 0) {
    // For the init to become nobody, which is the first thing that it does.
    line.Add("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID");
  } else {
    line.Add("--unshare-user", "--uid", kNobody, "--gid", kNobody);
  }
}

void AddSystem(CommandLine& line) {
  // Left to itself, bubblewrap makes a mount's parents for their owner alone.
  line.Add("--dir", "/etc", "--dir", "/dev");
  glob_t found = {};
  glob("{/usr,/bin,/sbin,/lib,/lib64,/etc/{alternatives,ld.so.cache,java*}}",
       GLOB_BRACE, nullptr, &found);
  for (const char* path : absl::MakeSpan(found.gl_pathv, found.gl_pathc)) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    line.Add(error ? "--ro-bind" : "--symlink", error ? path : target.c_str(),
             path);
  }
  globfree(&found);

  line.Add("--proc", "/proc", "--symlink", "/proc/self/fd", "/dev/fd");
  for (const char* path : {"/dev/null", "/dev/random", "/dev/urandom"}) {
    line.Add("--dev-bind", path, path);
  }
  // All shared memory is thus in /tmp, where it is counted: /dev/full reads as
  // zeros too, but cannot be mapped.
  line.Add("--dev-bind", "/dev/full", "/dev/zero", "--symlink", "/tmp",
           "/dev/shm");
  line.Add("--symlink", "fd/0", "/dev/stdin", "--symlink", "fd/1",
           "/dev/stdout", "--symlink", "fd/2", "/dev/stderr");
}

void AddFolder(const std::string& folder, const Inventory& inventory,
               const fs::path& inside, CommandLine& line) {
  std::error_code error;
  const fs::perms mode = fs::status(folder, error).permissions();
  if (getuid() != 0 || (mode & fs::perms::others_exec) != fs::perms::none) {
    line.Add("--ro-bind", folder, inside.native());
  } else {
    // The user nobody could not enter it, as with a folder from mktemp, so its
    // entries go into a new one.
    line.Add("--dir", inside.native());
    for (const auto& [path, entry] : inventory.entries) {
      if (path.find('/') != std::string::npos) continue;
      const fs::path from = fs::path(folder) / path;
      const bool link = S_ISLNK(entry.mode);
      line.Add(link ? "--symlink" : "--ro-bind",
               (link ? fs::read_symlink(from, error) : from).native(),
               (inside / path).native());
    }
  }
  for (const std::string& hidden : inventory.hidden_folders) {
    const std::string path = inside / hidden;
    line.Add("--tmpfs", path, "--remount-ro", path);
  }
}

void AddEnvironment(const fs::path& unoref, int cores, CommandLine& line) {
  const auto set = [&](const char* name, const auto&... value) {
    line.Add("--setenv", name, absl::StrCat(value...));
  };
  line.Add("--clearenv");
  const auto conda = CondaPrefix();
  set("PATH", unoref.parent_path().native(),
      conda ? ":" + (*conda / "bin").native() : "",
      ":/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin");
  set("HOME", "/tmp");
  set("USER", "nobody");
  set("LANG", "C.UTF-8");
  set("PYTHONUNBUFFERED", "1");
  // These would otherwise start a thread for each core of a large machine.
  set("GOMAXPROCS", std::max(cores, 2));
  set("OMP_NUM_THREADS", cores);
  set("UNOREF_ADDRESS", "unix:", kBotSocket);
  set("UNOREF_PORT", kBotPort);
}

}  // namespace

std::string BubblewrapCommand(const Program& program, Job job,
                              const Inventory& inventory) {
  CommandLine line;
  const auto conda = CondaPrefix();
  line.Add(conda ? (*conda / "bin/bwrap").native() : "bwrap");
  AddNamespaces(line);
  AddSystem(line);
  line.AddTmpfs("/tmp", MaxTemporary(job));
  const std::vector<fs::path> own = InstalledFiles();
  std::vector<fs::path> shown = own;
  if (!program.runtime_folder.empty())
    shown.emplace_back(program.runtime_folder);
  for (const fs::path& path : shown) {
    line.Add("--dir", path.parent_path().native());
    line.Add("--ro-bind", path.native(), path.native());
  }
  std::string command = program.command;
  if (job == Job::kBuild) {
    AddFolder(program.directory, inventory, kSourceFolder, line);
    line.AddTmpfs(kBotFolder, inventory.size + kMaxGrowth);
    // The kernel may share time out by sessions, and then only this lowers a
    // priority.
    command = absl::StrCat("{ echo ", kBuildNiceness,
                           " >/proc/self/autogroup; } 2>/dev/null; find ",
                           kSourceFolder,
                           " -mindepth 1 -maxdepth 1 -exec cp -a -t . {} + && "
                           "exec sh -c ",
                           ShellWord(program.build));
  } else if (program.is_folder) {
    AddFolder(program.directory, inventory, kBotFolder, line);
  } else {
    line.Add("--dir", kBotFolder);
  }
  AddEnvironment(own[0], program.caps.cores, line);
  for (const std::string& variable : program.environment) {
    const size_t equals = variable.find('=');
    line.Add("--setenv", variable.substr(0, equals),
             variable.substr(equals + 1));
  }
  line.Add("--remount-ro", "/", "--chdir", "/", own[0].native(),
           kSandboxInitFlag, job == Job::kBuild ? "build" : "run",
           program.caps.mebibytes, program.caps.cores,
           UseRuntime(program) + command);
  return line.text();
}

}  // namespace unoref
