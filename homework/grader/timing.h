// Times right solutions beside one another.
#pragma once

#include <vector>

#include "homework/grader/judge.h"

namespace homework {

// The runs of each program at the timed size, the quickest first. Throws RunError if one is wrong.
std::vector<std::vector<Run>> time_in_turns(const std::vector<Built>& programs, const Judge& judge);

// The thresholds to grade by. Warns if the starter would earn points for speed under them.
Thresholds choose_thresholds(const Judge& judge);

}  // namespace homework
