// All that is known of one solution, and how it is put into words.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "homework/grader/run.h"

namespace homework {

struct Verdict {
  Verdict() = default;
  Verdict(Status status, std::string reason) : status(status), reason(std::move(reason)) {}

  // The first failure gives the status, but any real one outranks not-checked.
  void add(int n, const Run& run);

  bool right() const { return status == Status::correct; }
  int largest_passed() const;

  // "Right at 2 of 5 sizes: 64 128. That is only at multiples of 64."
  std::string sizes_sentence() const;

  // On one line: the reason and its likeliest cause, or what holds a right solution back.
  std::string short_reason() const;

  Status status = Status::correct;
  std::string reason;
  std::string seconds;  // if it was timed
  std::vector<int> passed, failed;
  std::map<int, std::string> reasons;  // at each size that did not pass
  std::vector<std::string> needs;      // of the card or the toolkit
  bool no_kernel = false;              // it is right, but the CPU does the work
  Run telling_run;  // the one that gave the status; for a right solution, one with warnings
  int telling_size = 0;
};

constexpr const char* NO_KERNEL = "It launches no kernel, and the course forbids the CPU.";

std::string sizes_text(const std::vector<int>& sizes);

}  // namespace homework
