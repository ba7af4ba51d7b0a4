// The record of one run. docs/data-format.md has the format.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "src/data/series.h"

namespace data {

constexpr const char* CSV_COLUMNS =
    "kernel,device,block,type,m,n,k,seconds,spread,samples,gflops,error,status,pace";

struct Range {
  int first = 0, last = 0, step = 1;

  int count() const { return (last - first) / step + 1; }
  std::string text() const;
};

// FIRST[:LAST[:STEP]]. Throws UsageError, as does the next.
Range parse_range(const std::string& text);
int parse_size(const std::string& option, const std::string& text);

// One line of an executable's --csv. Numbers stay as it printed them.
struct Row {
  std::string line;
  std::string kernel, block, seconds, spread, samples, gflops, error, status, pace;
  int n = 0;

  std::string series() const;  // "global.08" or "tuned.auto"
};

std::optional<Row> parse_row(const std::string& line);

struct Log {
  std::string path;
  Header header;
  Range range;
  std::vector<std::string> series;
  std::map<std::pair<std::string, int>, Row> rows;  // by series and size; a later row stands
  std::set<std::string> finished;                   // the executables that ended well
  std::string failure;                              // why one did not
  bool complete = false;
  int damaged_line = 0;

  const Row* find(const std::string& name, int n) const;

  // Empty if every point is there and right.
  std::string flaw() const;
};

// Throws RunError for what is no log, or has a damaged header. The header ends up in paths.
Log parse_log(const std::string& text, const std::string& path);
Log read_log(const std::string& path);

// The logs in a data folder that can be read, newest first.
std::vector<Log> logs_in(const std::string& data);

// The "# key: value" lines at the top of a log or a data file.
Header header_of(const std::string& text);
std::string log_opening(const Header& header);

// Why an executable ended with this status, given what it printed.
std::string explain_exit(const std::string& program, int status,
                         const std::vector<std::string>& notes);

}  // namespace data
