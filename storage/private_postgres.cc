#include "storage/private_postgres.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "absl/strings/numbers.h"
#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/installation.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// Debian keeps each major version's programs off the PATH. A cluster needs the
// version that made it. A new one gets the latest, unless this program has an
// environment with its own, whose pg_dump is then the one that fits.
std::string DebianPrograms(const fs::path& cluster) {
  const fs::path home = "/usr/lib/postgresql";
  int version = 0;
  std::ifstream(cluster / "PG_VERSION") >> version;
  const bool takes_latest = version == 0 && !CondaPrefix();
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(home, error)) {
    int found = 0;
    if (takes_latest &&
        absl::SimpleAtoi(entry.path().filename().native(), &found) &&
        fs::exists(entry.path() / "bin/initdb", error)) {
      version = std::max(version, found);
    }
  }
  return home / absl::StrCat(version) / "bin";
}

// PostgreSQL refuses to run as root. Returns the words that drop it.
absl::StatusOr<std::string> GiveAway(const std::string& folder) {
  if (geteuid() != 0) return "";
  const passwd* user = getpwnam("postgres");
  const uid_t uid = user != nullptr ? user->pw_uid : 65534;
  const gid_t gid = user != nullptr ? user->pw_gid : 65534;
  struct stat status = {};
  if (stat(folder.c_str(), &status) != 0 ||
      (status.st_uid == 0 && chown(folder.c_str(), uid, gid) != 0) ||
      stat(folder.c_str(), &status) != 0) {
    return SystemError("give PostgreSQL the folder", folder);
  }
  return absl::StrCat("setpriv --reuid ", status.st_uid, " --regid ",
                      status.st_gid, " --clear-groups");
}

// Through a descriptor, another user reaches the folder wherever it is, and the
// socket's path is short. The marker outlives an initdb that was cut short.
constexpr const char* kScript = R"sh(
  exec 5<postgres 6<. && cd / && data=/proc/self/fd/5 marker=/proc/self/fd/6/initdb.unfinished
  command -v postgres >/dev/null ||
    { echo 'there is no PostgreSQL here: sudo apt install postgresql, or give --database'; exit 1; }
  if [ -e $marker ] || [ ! -e $data/PG_VERSION ]; then
    [ ! -e $marker ] || find $data/ -mindepth 1 -delete
    touch $marker
    $as initdb -D $data/ -U unoref -A trust -E UTF8 --locale=C >/dev/null && rm $marker || exit
  fi
  exec $as postgres -D $data -k $data -p 5432 -c listen_addresses= 6<&-)sh";

}  // namespace

absl::StatusOr<std::unique_ptr<PrivatePostgres>> PrivatePostgres::Start(
    const std::string& data) {
  std::unique_ptr<PrivatePostgres> postgres(new PrivatePostgres());
  const std::string cluster = fs::path(data) / "postgres";
  mkdir(cluster.c_str(), 0700);
  postgres->directory_ = Descriptor(open(cluster.c_str(), O_PATH | O_CLOEXEC));
  if (!postgres->directory_.valid()) return SystemError("make", cluster);
  const std::string log = cluster + ".log";
  postgres->log_ =
      Descriptor(open(log.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!postgres->log_.valid()) return SystemError("write", log);
  ASSIGN_OR_RETURN(const std::string as, GiveAway(cluster));
  postgres->folder_ = data;
  postgres->script_ = absl::StrCat(
      "as='", as, "' PATH=", DebianPrograms(cluster), ":$PATH", kScript);
  RETURN_IF_ERROR(postgres->KeepRunning());
  return postgres;
}

PrivatePostgres::~PrivatePostgres() {
  pid_t postmaster = 0;
  std::ifstream(fs::path(folder_) / "postgres/postmaster.pid") >> postmaster;
  if (!running() || postmaster <= 1) return;
  kill(postmaster, SIGINT);
  for (int tries = 0; tries < 2000 && running(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

absl::Status PrivatePostgres::KeepRunning() {
  if (running()) return absl::OkStatus();
  ASSIGN_OR_RETURN(process_, Process::Start({.command = script_,
                                             .directory = folder_,
                                             .output_fd = log_.get()}));
  return absl::OkStatus();
}

std::string PrivatePostgres::url() const {
  return absl::StrCat("host=", directory_.path(),
                      " port=5432 user=unoref dbname=postgres");
}

std::string PrivatePostgres::Diagnostics() const {
  return LastOutput(log_.get());
}

}  // namespace unoref
