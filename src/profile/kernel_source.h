// What a kernel's text tells that its trace cannot: its loops, and what it asks of the compiler.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace profile {

struct Loop {
  static constexpr int WHOLLY = 0;

  int first_line, last_line;
  std::optional<int> unroll;  // what a #pragma unroll above it asks for: a number, or WHOLLY
  bool has_barrier;
  bool is_nested;
  bool starts_at_a_number;  // as `for (int i = 0; ...)` does, and `for (int i = id; ...)` does not
  bool ends_at_run_time;    // its condition names blockDim or an argument, or what comes of them
};

class KernelSource {
 public:
  explicit KernelSource(const std::string& text);

  // Without its indentation; empty if there is no such line.
  std::string line(int number) const;

  // The outermost loop around a line that holds no barrier. Null if there is none.
  const Loop* loop_between_barriers(int line) const;

  // How many ?: and `if`s, which the compiler cannot decide, a line hangs on.
  int tests_around(int line) const { return static_cast<int>(tests_.count(line)); }
  // Whether it is in an `if` so short that nvcc makes no branch of it, but predicates it.
  bool is_predicated(int line) const { return predicated_lines_.count(line) != 0; }

  bool says_restrict() const { return says_restrict_; }

 private:
  std::vector<std::string> lines_;
  std::vector<Loop> loops_;   // in the order of their first lines
  std::multiset<int> tests_;  // by line
  std::set<int> predicated_lines_;
  bool says_restrict_ = false;
};

}  // namespace profile
