// What one run of a homework program came to.
#pragma once

#include <string>
#include <vector>

#include "src/common/parallel.h"
#include "src/common/process.h"

namespace homework {

inline Ending run_within(double seconds, const std::vector<std::string>& words,
                         const std::string& folder = "") {
  return run_command({words, Output::captured, "", folder}, seconds);
}

enum class Status { correct, wrong, does_not_compile, crashed, timed_out, not_checked };

// As the gradebook spells it.
const char* status_name(Status status);

struct Run {
  Run() = default;
  // A run on the emulator is not `timed`.
  Run(const Ending& ending, const std::string& time_limit, bool timed = true);

  // What follows `words` on the last line that holds them.
  std::string printed(const std::string& words) const;
  bool right() const { return status == Status::correct; }
  // It failed for want of a GPU, or of one that this build suits.
  bool lacked_gpu() const;

  std::vector<std::string> lines;
  Status status = Status::correct;
  std::string seconds;             // as printed
  std::string reason;              // for which it is not right
  std::vector<std::string> notes;  // refused calls, and guesses at the mistake
};

bool quicker(const Run& one, const Run& other);

}  // namespace homework
