#include "src/common/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "src/common/errors.h"
#include "src/common/files.h"

Process::Process(const std::vector<std::string>& words, const std::string& folder,
                 const std::string& output, bool errors_too) {
  std::vector<char*> arguments;
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!output.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (errors_too) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::fflush(stdout);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw RunError("cannot run " + words[0] + ": " + std::strerror(error) + ".");
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

void Process::give_way() const {
  setpriority(PRIO_PROCESS, id_, getpriority(PRIO_PROCESS, 0) + 10);
}

int Process::wait() {
  int status = 0;
  do {
    stop_if_interrupted();
  } while (waitpid(id_, &status, 0) < 0 && errno == EINTR);
  id_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void speak_as(const char* name) { program_invocation_short_name = const_cast<char*>(name); }
