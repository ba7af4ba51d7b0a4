// What a sweep is to measure: all of it, or what an interrupted run left.
#pragma once

#include "src/data/run_options.h"

namespace data {

struct Sweeper {
  std::string target;  // a host or a GPU type; empty for this machine
  std::string host, node;
  Header description;  // the executable's answer to --describe

  // Takes that answer and its exit status, and gives the lines that were only remarks. Throws if
  // the executable failed.
  std::vector<std::string> describe(const std::string& program, const std::string& text,
                                    int status);
};

// The header of a log for this run, but for its date and its checksum of the sources.
Header run_header(const RunOptions& options, const Sweeper& machine);

// The kernels that one executable runs. Those that pick their own tiles go with the first.
std::vector<std::string> kernels_for(const RunOptions& options, const Sweeper& machine,
                                     const std::string& program);

// The newest of these logs that has this run's machine and settings, or null. If that leaves
// nothing to measure while a later run with other settings is unfinished, the user meant that one,
// and a UsageError says what differs.
const Log* log_to_resume(const Header& run, const std::vector<Log>& newest_first);

struct Remainder {
  std::string sizes;              // ranges and --pace; empty if nothing is left
  std::vector<std::string> kept;  // the rows that the new log takes over
};

// An executable that was cut short never made its closing check for clock drift. So only its rows
// near their median pace are kept, and the rest are measured at that pace. Otherwise a change of
// clock at the seam would look like a tile effect.
Remainder remainder_of(const Log& log, const std::string& program, bool is_first);

}  // namespace data
