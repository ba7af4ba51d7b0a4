// Other programs, started with no shell, so that a name is never taken for a command.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

enum class Output {
  shown,    // where this program's own goes
  to_file,  // and its errors are shown
  // Both streams go to Ending::output, and it reads nothing. Such a program has a process group
  // of its own, so whatever it starts ends with it.
  captured,
};

struct Invocation {
  std::vector<std::string> words;
  Output output = Output::shown;
  std::string file{};                    // for Output::to_file
  std::string folder{};                  // to start in
  std::vector<std::string> variables{};  // each NAME=VALUE, on top of this program's environment
  std::vector<int> descriptors{};        // open here, and numbered from 3 on there
  // Called in the new process before it gets its variables and becomes the program. What it
  // throws is thrown here.
  std::function<void()> prepare{};
};

struct Ending {
  std::string output;  // of a long one, only the start and the end
  int status = 0;
  int signal = 0;
  bool timed_out = false;

  bool succeeded() const { return status == 0 && signal == 0; }
  // As a shell gives it: the exit status, or 128 and the signal's number.
  int shell_status() const { return signal != 0 ? 128 + signal : status; }
};

// Runs from its construction, beside its parent. If nobody waits for it, it is ended.
// Waiting throws RunError after Ctrl-C, so that scratch folders are removed on the way out.
class Process {
 public:
  // Throws RunError if it cannot start.
  explicit Process(const Invocation& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  int id() const { return id_; }
  std::size_t bytes_printed() const { return bytes_printed_; }

  // Where cores are short, it then runs on those that its parent leaves.
  void give_way() const;

  // Whether it has ended by then. Returns sooner once `descriptor` has something to read.
  bool ends_within(double seconds, int descriptor = -1);

  // Waits for it. After `seconds` it is killed.
  Ending finish(std::optional<double> seconds = std::nullopt);
  int wait() { return finish().shell_status(); }

 private:
  bool read_output();
  bool has_ended(bool block) const;
  void send(int signal) const;

  int id_ = 0;
  bool has_group_ = false;
  int pipe_ = -1;
  std::size_t bytes_printed_ = 0;
  std::string output_;
};

inline Ending run_command(const Invocation& command, std::optional<double> seconds = std::nullopt) {
  return Process(command).finish(seconds);
}

// Those that this process may run on, which Slurm or taskset may have made fewer than there are.
std::size_t core_count();

// Makes notice() begin with this name: that of the script which the user ran.
void speak_as(const char* name);
