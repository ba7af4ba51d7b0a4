// Runs a program that may hang, print without end, or leave children behind.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace homework {

struct Ending {
  std::string output;  // both streams; of a long one, only the start and the end
  int status = 0;
  int signal = 0;
  bool timed_out = false;

  bool succeeded() const { return status == 0 && signal == 0; }
};

// In `folder`, if there is one. Throws RunError after Ctrl-C, so that scratch folders are removed
// on the way out.
Ending run_within(double seconds, const std::vector<std::string>& command,
                  const std::string& folder = "");

std::size_t core_count();

// Calls work(0) ... work(count - 1), `at_once` at a time, and passes on what they
// throw.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 std::size_t at_once = core_count());

}  // namespace homework
