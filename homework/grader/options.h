// The grader's command line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace homework {

// A positive time, which is printed as the user wrote it.
struct Seconds {
  std::string text;
  operator double() const { return std::stod(text); }
};

// All points for speed, none of them, and the bonus.
struct Thresholds {
  Seconds full{"0.2"}, zero{"0.25"}, bonus{"0.14"};
};

struct Options {
  std::vector<int> sizes;
  int timed_size = 4096;
  Thresholds thresholds;
  Seconds time_limit{"60"};
  bool from_baseline = false;  // the thresholds are to be set from its time
  std::uint64_t seed = 0;      // of the matrices; drawn afresh unless it is given
  bool seed_is_given = false;
  bool unconfined = false;
  std::vector<std::string> readable;  // to confined compilers and solutions
  std::string user;                   // to run submissions as
  std::vector<std::string> solutions, programs;
  std::string submissions, output;
};

// For --help.
std::string describe_options();

// Throws UsageError.
Options parse_options(const std::vector<std::string>& words);

}  // namespace homework
