// --split: the logs of a whole class, each kept under a name that tells whose it is.
#pragma once

#include "src/data/split.h"

namespace data {

struct SplitLog {
  std::string source;  // as Log::source() gives it
  Written written;
  std::string refusal;  // why nothing was written
};

// An entry for each log in options.logs, refused ones first. Only a lone log from the folder's own
// logs/ replaces another run's files; any other gets a longer label.
std::vector<SplitLog> split_logs(const RunOptions& options);

}  // namespace data
