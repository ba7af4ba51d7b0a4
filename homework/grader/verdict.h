// All that is known of one solution, and how it is put into words.
#pragma once

#include <string>
#include <vector>

#include "homework/grader/builder.h"
#include "homework/grader/run.h"

namespace homework {

struct Verdict {
  Verdict() = default;
  explicit Verdict(const Built& failed) : status(failed.status), reason(failed.reason) {}

  // The first failure gives the status, but any real one outranks not-checked.
  void add(int n, const Run& run);

  bool right() const { return status == Status::correct; }

  // "Right at 2 of 5 sizes: 64 128. That is only at multiples of 64."
  std::string sizes_sentence() const;

  // The reason and its likeliest cause, on one line.
  std::string short_reason() const;

  Status status = Status::correct;
  std::string reason;
  std::string seconds;  // if it was timed
  std::vector<int> passed, failed;
  Run telling_run;  // the one that gave the status; for a right solution, one with warnings
  int telling_size = 0;
};

std::string sizes_text(const std::vector<int>& sizes);

}  // namespace homework
