// Runs a program that may hang, print without end, or leave children behind.
#pragma once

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

// Throws RunError after Ctrl-C, so that scratch folders are removed on the way out.
Ending run_within(double seconds, const std::vector<std::string>& command);

}  // namespace homework
