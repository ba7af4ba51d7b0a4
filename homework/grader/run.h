// What one run of a solution, at one size, came to.
#pragma once

#include <string>
#include <vector>

#include "homework/driver/gpu.h"

namespace homework {

enum class Status { correct, wrong, does_not_compile, crashed, timed_out, not_checked, not_found };

// As the gradebook spells it.
inline const char* status_name(Status status) {
  constexpr const char* NAMES[] = {"correct",   "wrong",       "does-not-compile", "crashed",
                                   "timed-out", "not-checked", "not-found"};
  return NAMES[static_cast<int>(status)];
}

struct Run {
  bool right() const { return status == Status::correct; }

  Status status = Status::correct;
  std::string reason{};              // for which it is not right
  std::vector<std::string> notes{};  // refused calls, and guesses at the mistake
  std::vector<std::string> needs{};  // of the card or the toolkit
  bool names_a_line = false;         // the reason is one of the emulator's

  double seconds = 0;             // on the grader's clock
  double allocation_seconds = 0;  // the part of those for extra work in allocateDeviceMemory
  bool launched = false;          // a kernel
  bool sampled = false;           // only some blocks had their accesses checked
  bool out_of_time = false;

  std::string solution{};
  bool is_cuda = true;  // a .cpp file of the user's own is plain C++, and needs no GPU
  Gpu gpu{true, ""};
  std::string output{};
};

}  // namespace homework
