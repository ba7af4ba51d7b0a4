// What one run of a homework program came to, and the points that it earns.
#pragma once

#include <string>
#include <vector>

#include "homework/grader/options.h"
#include "homework/grader/process.h"

namespace homework {

struct Run {
  Run(const Ending& ending, const std::string& time_limit);

  // What follows `words` on the last line that holds them.
  std::string printed(const std::string& words) const;
  bool right() const { return reason.empty(); }

  std::vector<std::string> lines;
  std::string seconds;  // as printed
  std::string reason;   // for which it earns nothing
};

bool quicker(const Run& one, const Run& other);

std::string describe_score(double seconds, const Thresholds& at);

}  // namespace homework
