// From a complete log to data files. They are all written aside and then renamed into place, so a
// reader on any host sees an old file or a new one, never part of one.
#pragma once

#include "src/data/run_options.h"

namespace data {

// By file name.
std::map<std::string, std::string> data_files_of(const Log& log);

// Labels such as "a b" and "a.b" give one file name, and such runs must not replace each other.
// Throws RunError.
void refuse_unlike_files(const Header& run, const std::string& data);

struct Written {
  std::vector<std::string> names;
  std::vector<std::string> notices;
};

// The run takes over its names, and says how to bring back another host's or range's files.
Written replace_files(const Log& log, const RunOptions& options);

}  // namespace data
