// Other programs, started with no shell, so that a name is never taken for a command.
#pragma once

#include <string>
#include <vector>

// Runs from its construction, beside its parent. If nobody waits for it, it is ended.
class Process {
 public:
  // It starts in `folder`, and writes its output, and its errors too if asked, to the file
  // `output`. Empty ones are inherited. Throws RunError if it cannot start.
  explicit Process(const std::vector<std::string>& words, const std::string& folder = "",
                   const std::string& output = "", bool errors_too = true);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Where cores are short, it then runs on those that its parent leaves.
  void give_way() const;

  // The exit status, or 128 and the signal's number.
  int wait();

 private:
  int id_ = 0;
};

// Makes notice() begin with this name: that of the script which the user ran.
void speak_as(const char* name);
