#include "homework/grader/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/statistics.h"

namespace homework {
namespace {

constexpr std::size_t KEPT_BYTES = 1 << 19;

[[noreturn]] void become(const std::vector<char*>& words, int output, const char* folder) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};  // at 4096 it would be some hundred megabytes
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (*folder == '\0' || chdir(folder) == 0) execvp(words[0], words.data());
  _exit(127);
}

bool read_more(int input, int milliseconds, std::string& text) {
  pollfd waiting{input, POLLIN, 0};
  char buffer[1 << 16];
  const ssize_t count =
      poll(&waiting, 1, milliseconds) > 0 ? read(input, buffer, sizeof buffer) : 0;
  if (count <= 0) return false;
  text.append(buffer, count);
  if (text.size() > 2 * KEPT_BYTES) text.erase(KEPT_BYTES, text.size() - 2 * KEPT_BYTES);
  return true;
}

}  // namespace

Ending run_within(double seconds, const std::vector<std::string>& command,
                  const std::string& folder) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  int ends[2];
  const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw RunError("cannot start " + command[0] + ".");
  if (child == 0) become(words, ends[1], folder.c_str());
  setpgid(child, child);

  Ending ending;
  int status = 0;
  const auto start = std::chrono::steady_clock::now();
  try {
    while (waitpid(child, &status, WNOHANG) == 0) {
      read_more(ends[0], 5, ending.output);
      stop_if_interrupted();
      ending.timed_out = seconds_since(start) > seconds;
      if (ending.timed_out) kill(-child, SIGKILL);
    }
  } catch (const RunError&) {
    kill(-child, SIGKILL);
    throw;
  }
  kill(-child, SIGKILL);
  read_more(ends[0], 0, ending.output);  // a pipe holds no more than one buffer
  for (const int end : ends) close(end);

  if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
  if (WIFEXITED(status)) ending.status = WEXITSTATUS(status);
  return ending;
}

std::size_t core_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 std::size_t at_once) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::min(count, at_once));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace homework
