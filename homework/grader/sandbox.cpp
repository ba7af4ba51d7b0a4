#include "homework/grader/sandbox.h"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "homework/grader/call_filter.h"
#include "homework/grader/confinement.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/common/text.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

constexpr double SECONDS_BETWEEN_READINGS = 0.1;

constexpr const char* SYSTEM =
    "/usr /bin /sbin /lib /lib64 /nix/store /run/opengl-driver /etc/ld.so.cache /etc/ld.so.conf "
    "/etc/ld.so.conf.d /etc/localtime /etc/nvcc.profile /etc/nvidia";
constexpr const char* SEARCH_PATHS = "LD_LIBRARY_PATH LIBRARY_PATH CPATH CPLUS_INCLUDE_PATH";

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

// A tool from conda or a cluster's modules keeps its parts beside its bin folder.
void add_tool(const std::string& path, std::vector<std::string>& readable) {
  std::error_code absent;
  const fs::path tool = fs::canonical(path, absent);
  if (absent) return;
  readable.push_back(tool);
  if (tool.parent_path().filename() != "bin") return;
  for (const fs::path& part : fs::directory_iterator(tool.parent_path().parent_path(), absent)) {
    if (is_one_of(part.filename(), "bin lib lib64 libexec include nvvm targets") ||
        ends_with(part.string(), "-linux-gnu")) {
      readable.push_back(part);
    }
  }
}

struct Account {
  uid_t user;
  gid_t group;
};

std::optional<Account> account_of(const Sandbox& sandbox) {
  if (sandbox.user.empty()) return std::nullopt;
  passwd entry{};
  passwd* found = nullptr;
  char buffer[4096];
  getpwnam_r(sandbox.user.c_str(), &entry, buffer, sizeof buffer, &found);
  if (found == nullptr) throw RunError("there is no user " + sandbox.user + ".");
  return Account{entry.pw_uid, entry.pw_gid};
}

void become(const Account& account) {
  if (setgroups(0, nullptr) != 0 || setgid(account.group) != 0 || setuid(account.user) != 0)
    throw RunError("only root can run it as another user.");
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a change of user has cleared this
}

// Another thread of the grader may have the gradebook open at this moment.
void close_descriptors_from(int first) {
  for (const std::string& path : list_folder("/proc/self/fd")) {
    const int descriptor = std::stoi(base_name(path));
    if (descriptor >= first) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}

void keep_only_tools_variables() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (is_one_of(name, SEARCH_PATHS) || is_one_of(name, "PATH CXX NVCC") ||
        starts_with(name, "CUDA_") || starts_with(name, "NVCC_")) {
      kept.push_back(*entry);
    }
  }
  clearenv();
  for (char* entry : kept) putenv(entry);
}

Invocation command_for(const Sandbox& sandbox, const Job& job) {
  const Confinement confinement{
      {job.scratch}, job.readable, sandbox.readable, sandbox.hidden, job.runs_solution};
  Invocation command = job.command;
  command.output = Output::captured;
  command.variables.push_back("TMPDIR=" + job.scratch);
  if (sandbox.hides_environment) {
    command.variables.insert(command.variables.end(), {"HOME=" + job.scratch, "CCACHE_DISABLE=1"});
  }
  command.prepare = [&, confinement, account = account_of(sandbox)] {
    close_descriptors_from(STDERR_FILENO + 1 + static_cast<int>(job.command.descriptors.size()));
    if (sandbox.hides_environment) keep_only_tools_variables();
    impose_backstops(job.limits);
    if (account) become(*account);
    if (sandbox.confined) return confine(confinement);
    keep_in_process_group();
  };
  return command;
}

}  // namespace

Sandbox sandbox_around(const std::vector<std::string>& also_readable,
                       const std::vector<std::string>& hidden) {
  Sandbox sandbox;
  sandbox.readable = words_of(SYSTEM);
  for (const std::string& path : also_readable) sandbox.readable.push_back(absolute_path(path));
  for (const std::string& name : words_of(SEARCH_PATHS)) {
    for (const std::string& folder : words_of(variable(name), ":")) {
      if (folder[0] == '/') sandbox.readable.push_back(folder);
    }
  }
  for (const std::string& tool :
       words_of(variable("TOOLCHAIN") + " gcc as ld addr2line tar unzip")) {
    if (contains(tool, "/")) {
      add_tool(tool, sandbox.readable);
      continue;
    }
    for (const std::string& folder : words_of(variable("PATH"), ":"))
      add_tool(folder + "/" + tool, sandbox.readable);
  }
  std::vector<std::string> secret = {".", variable("HOME"), variable("TMPDIR")};
  secret.insert(secret.end(), hidden.begin(), hidden.end());
  for (const std::string& path : secret) {
    if (!path.empty()) sandbox.hidden.push_back(absolute_path(path));
  }
  return sandbox;
}

JobFolder::JobFolder(const Sandbox& sandbox, const std::string& parent) : ScratchFolder(parent) {
  const std::optional<Account> account = account_of(sandbox);
  if (account && chown(path().c_str(), account->user, account->group) != 0)
    throw RunError("only root can run the submissions as " + sandbox.user + ".");
}

bool Outcome::was_killed() const {
  return (signal == SIGKILL || signal == SIGTERM) && !timed_out && !exceeded;
}

RunningJob::RunningJob(const Sandbox& sandbox, const Job& job)
    : process_(command_for(sandbox, job)), meter_(job.limits, process_.id(), job.scratch) {}

bool RunningJob::wait_for(int descriptor) {
  while (!exceeded_) {
    const auto start = std::chrono::steady_clock::now();
    const bool ended = process_.ends_within(SECONDS_BETWEEN_READINGS, descriptor);
    if (pollfd waiting{descriptor, POLLIN, 0}; poll(&waiting, 1, 0) > 0) return true;
    exceeded_ = meter_.read(seconds_since(start), process_.bytes_printed());
    if (ended) break;
  }
  return false;
}

Outcome RunningJob::finish(bool now) {
  if (!now) wait_for(-1);
  Outcome outcome{{}, exceeded_};  // GCC 9 cannot put a call's result straight into a base
  static_cast<Ending&>(outcome) = process_.finish(0);
  return outcome;
}

void RunningJob::freeze() const {
  kill(-process_.id(), SIGSTOP);
  siginfo_t child{};
  waitid(P_PID, process_.id(), &child, WSTOPPED | WEXITED | WNOWAIT);
}

void RunningJob::thaw() const { kill(-process_.id(), SIGCONT); }

void require_room_in(const std::string& folder) {
  constexpr int MEGABYTES = 64;
  const ScratchFolder probe(folder);
  const int file = open((probe / "room").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const int cause = file < 0 ? errno : posix_fallocate(file, 0, MEGABYTES * 1000000L);
  close(file);
  if (cause == 0) return;
  throw RunError(format("there is no room for %d MB in %s: %s. Free some, or set TMPDIR.",
                        MEGABYTES, printable(fs::path(probe.path()).parent_path()).c_str(),
                        std::strerror(cause)));
}

}  // namespace homework
