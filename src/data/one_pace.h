// Brings all curves of a sweep to one pace. An executable does that for its own curves; this does
// it between executables, from their log. docs/timing.md gives the method.
#pragma once

#include "src/data/log.h"

namespace data {

struct Turn {
  std::string program;
  std::string sizes;  // ranges, and perhaps --pace
};

// What to measure again, given a log that has every point. Nothing once all are steady at one
// pace, or once more measuring would not help.
std::optional<Turn> next_turn(const Log& log, const std::vector<std::string>& programs);

// Takes the pace at which the most points are steady. Each point gets its row at that pace, or else
// is marked noisy. Gives the rows that this has changed.
std::vector<Row> keep_to_one_pace(Log& log);

}  // namespace data
