#include "homework/grader/confinement.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>

#include "homework/grader/call_filter.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

// Landlock's interface is spelt out, since older systems lack its header.
constexpr long CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446;
constexpr int ASK_VERSION = 1, PATH_BENEATH = 1;

using Rights = std::uint64_t;
constexpr Rights EXECUTE = 1 << 0, WRITE_FILE = 1 << 1, READ_FILE = 1 << 2, READ_DIR = 1 << 3,
                 REFER = 1 << 13, TRUNCATE = 1 << 14;
constexpr Rights READ = EXECUTE | READ_FILE | READ_DIR, ALL = (TRUNCATE << 1) - 1;
constexpr Rights OF_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;

long landlock_version() { return syscall(CREATE_RULESET, nullptr, 0, ASK_VERSION); }

void require(bool done, const char* what) {
  if (!done) throw RunError(std::string("cannot ") + what + ": " + std::strerror(errno) + ".");
}

class Ruleset {
 public:
  explicit Ruleset(const std::vector<std::string>& hidden) {
    const long version = landlock_version();
    handled_ = ALL & ~(version < 2 ? REFER : 0) & ~(version < 3 ? TRUNCATE : 0);
    const Rights SIGNALS_AND_SOCKETS = version < 6 ? 0 : 3;
    const Rights attributes[] = {handled_, 0, SIGNALS_AND_SOCKETS};
    descriptor_ = static_cast<int>(syscall(CREATE_RULESET, attributes, sizeof attributes, 0));
    require(descriptor_ >= 0, "start Landlock");
    for (const std::string& path : hidden) hidden_.push_back(real_path(path));
  }

  // What is not there needs no rule.
  void allow(const std::string& path, Rights rights, bool keep_open = false) const {
    const int file = open(path.c_str(), O_PATH);
    if (file < 0) return;
    const struct [[gnu::packed]] {
      Rights rights;
      std::int32_t file;
    } rule{rights & handled_ & (is_folder(path) ? ALL : OF_FILES), file};
    require(syscall(ADD_RULE, descriptor_, PATH_BENEATH, &rule, 0) == 0, "add a rule to Landlock");
    if (!keep_open) close(file);
  }

  // A rule covers all that lies beneath it, so a folder that holds something hidden is opened
  // entry by entry. A link there is judged by where it leads, and so needs no rule.
  void allow_reading(const std::string& path) const {
    const std::string real = real_path(path);
    const auto is_inside = [&](const std::string& hidden) { return starts_with(hidden, real); };
    if (std::none_of(hidden_.begin(), hidden_.end(), is_inside)) return allow(path, READ);
    if (std::count(hidden_.begin(), hidden_.end(), real) > 0) return;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) {
      if (!entry.is_symlink(unreadable)) allow_reading(entry.path());
    }
  }

  void enforce() const {
    require(syscall(RESTRICT_SELF, descriptor_, 0) == 0, "enforce Landlock's rules");
    close(descriptor_);
  }

 private:
  static std::string real_path(const std::string& path) {
    std::error_code absent;
    return fs::weakly_canonical(fs::absolute(path, absent), absent) / "";
  }

  int descriptor_;
  Rights handled_;
  std::vector<std::string> hidden_;
};

void allow_devices(const Ruleset& rules, bool gpu) {
  for (const char* name : {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}) {
    rules.allow(name, READ_FILE | WRITE_FILE | TRUNCATE);
  }
  // Of /proc, all but the other processes. Its own entry keeps its rule only while that is open.
  for (const std::string& path : list_folder("/proc")) {
    if (!fs::is_symlink(path) && base_name(path).find_first_not_of(DIGITS) != std::string::npos)
      rules.allow(path, READ);
  }
  rules.allow("/proc/self", READ | WRITE_FILE | TRUNCATE, /*keep_open=*/true);
  rules.allow("/sys", READ);
  if (!gpu) return;
  for (const std::string& path : list_folder("/dev")) {
    if (starts_with(path, "/dev/nvidia") || path == "/dev/dxg")  // the second is WSL's
      rules.allow(path, READ | WRITE_FILE);
  }
}

// With no new privileges, not even root gets them back by starting a program.
void drop_privileges() {
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up new privileges");
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
  require(syscall(SYS_capset, &header, none) == 0, "give up root's capabilities");
}

}  // namespace

std::string obstacle_to_confinement() {
  if (landlock_version() >= 1) return "";
  if (errno == EOPNOTSUPP) return "Landlock is switched off in its kernel (see the lsm= parameter)";
  return "it has no Landlock, which takes Linux 5.13 or later and a container that allows it";
}

void confine(const Confinement& confinement) {
  const Ruleset rules(confinement.hidden);
  for (const std::string& path : confinement.system) rules.allow_reading(path);
  for (const std::string& path : confinement.readable) rules.allow(path, READ);
  for (const std::string& path : confinement.writable) rules.allow(path, ALL);
  allow_devices(rules, confinement.runs_solution);
  drop_privileges();
  rules.enforce();
  require(filter_system_calls(confinement.runs_solution), "filter system calls with seccomp");
}

}  // namespace homework
