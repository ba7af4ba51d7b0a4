#include "src/common/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/statistics.h"

namespace {

constexpr std::size_t KEPT_AT_EACH_END = 1 << 19;
constexpr int FIRST_DESCRIPTOR = 3;

// Out of the way of the numbers that the command's descriptors are about to take.
int moved_up(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 64); }

// In the child. Returns only if it fails.
void execute(const Invocation& command, int pipe) {
  if (command.output == Output::captured) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(pipe, STDOUT_FILENO);
    dup2(pipe, STDERR_FILENO);
  } else if (command.output == Output::to_file) {
    const int file = open(command.file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) return;
    dup2(file, STDOUT_FILENO);
  }
  std::vector<int> moved;
  for (const int descriptor : command.descriptors) moved.push_back(moved_up(descriptor));
  int number = FIRST_DESCRIPTOR;
  for (const int descriptor : moved) dup2(descriptor, number++);

  if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) return;
  if (command.prepare) command.prepare();
  for (const std::string& variable : command.variables) putenv(const_cast<char*>(variable.c_str()));
  std::vector<char*> words;
  for (const std::string& word : command.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
}

std::string cause_of_failure(const Invocation& command, int pipe) try {
  execute(command, pipe);
  return std::string(std::strerror(errno)) + ".";
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

Process::Process(const Invocation& command) : has_group_(command.output == Output::captured) {
  int output[2] = {-1, -1};
  int failure[2] = {-1, -1};  // closes when the program starts, or else carries the cause
  std::fflush(stdout);
  const bool piped =
      pipe2(failure, O_CLOEXEC) == 0 && (!has_group_ || pipe2(output, O_CLOEXEC) == 0);
  id_ = piped ? fork() : -1;
  if (id_ == 0) {
    const int report = moved_up(failure[1]);
    const std::string cause = cause_of_failure(command, output[1]);
    _exit(write(report, cause.data(), cause.size()) > 0 ? 127 : 126);
  }
  char cause[512] = "";
  if (id_ < 0) std::snprintf(cause, sizeof cause, "%s.", std::strerror(errno));
  close(failure[1]);
  close(output[1]);
  while (id_ > 0 && read(failure[0], cause, sizeof cause - 1) < 0 && errno == EINTR) {
  }
  close(failure[0]);
  pipe_ = output[0];
  if (cause[0] == '\0') return;
  close(pipe_);
  if (id_ > 0) waitpid(id_, nullptr, 0);
  throw RunError("cannot run " + command.words[0] + ": " + cause);
}

Process::~Process() {
  if (pipe_ >= 0) close(pipe_);
  if (id_ == 0) return;
  send(has_group_ ? SIGKILL : SIGTERM);
  waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const { kill(has_group_ ? -id_ : id_, signal); }

void Process::give_way() const {
  setpriority(PRIO_PROCESS, id_, getpriority(PRIO_PROCESS, 0) + 10);
}

bool Process::read_output() {
  char buffer[1 << 16];
  const ssize_t count = read(pipe_, buffer, sizeof buffer);
  if (count == 0) {
    close(pipe_);
    pipe_ = -1;
  }
  if (count <= 0) return false;
  bytes_printed_ += count;
  output_.append(buffer, count);
  if (output_.size() > 3 * KEPT_AT_EACH_END) {
    output_.erase(KEPT_AT_EACH_END, output_.size() - 2 * KEPT_AT_EACH_END);
  }
  return true;
}

// The process is left for finish() to collect, so that its id cannot pass to another meanwhile.
bool Process::has_ended(bool block) const {
  stop_if_interrupted();
  siginfo_t child{};
  const int result = waitid(P_PID, id_, &child, WEXITED | WNOWAIT | (block ? 0 : WNOHANG));
  return child.si_pid != 0 || (result < 0 && errno != EINTR);
}

bool Process::ends_within(double seconds, int descriptor) {
  const auto start = std::chrono::steady_clock::now();
  while (!has_ended(false)) {
    if (seconds_since(start) >= seconds) return false;
    pollfd waiting[] = {{descriptor, POLLIN, 0}, {pipe_, POLLIN, 0}};
    poll(waiting, 2, pipe_ < 0 ? 1 : 10);  // a program closes its output as it ends
    if (waiting[0].revents != 0) return false;
    if (waiting[1].revents != 0) read_output();
  }
  return true;
}

Ending Process::finish(std::optional<double> seconds) {
  Ending ending;
  if (seconds) {
    ending.timed_out = !ends_within(*seconds);
  } else {
    while (!(has_group_ ? ends_within(60) : has_ended(true))) {
    }
  }
  if (ending.timed_out || has_group_) send(SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  // A pipe holds no more than one buffer, and a child that has left the group may keep it open.
  if (pollfd waiting{pipe_, POLLIN, 0}; poll(&waiting, 1, 0) > 0) read_output();

  ending.output = std::move(output_);
  if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
  if (WIFEXITED(status)) ending.status = WEXITSTATUS(status);
  return ending;
}

void speak_as(const char* name) { program_invocation_short_name = const_cast<char*>(name); }

std::size_t core_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
