// The record of one run. docs/collecting.md has the format.
#pragma once

#include <functional>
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

  // The sizes that pass the test, as ranges parted by spaces.
  std::string parts_where(const std::function<bool(int n)>& test) const;
};

// FIRST[:LAST[:STEP]]. Throws UsageError, as does the next.
Range parse_range(const std::string& text);
int parse_size(const std::string& option, const std::string& text);

// One line of an executable's --csv. Numbers stay as it printed them.
struct Row {
  std::string line;
  std::string kernel, block, seconds, spread, samples, gflops, error, status, pace;
  int n = 0;

  std::string series() const;   // "global.08" or "tuned.auto"
  double pace_seconds() const;  // 0 on the emulator
};

std::optional<Row> parse_row(const std::string& line);

using Place = std::pair<std::string, int>;  // a series and a size
using Rows = std::map<Place, Row>;          // a later row replaces an earlier one

// One start of an executable.
struct Run {
  Rows rows;
  bool is_held = false;  // to a pace, by --pace
};

struct Log {
  std::string path;
  int part = 0;  // counted from 1 where several logs are joined in one file
  Header header;
  Range range;
  std::vector<std::string> series;
  Rows rows;
  std::vector<Run> runs;           // the first holds the rows that --resume took over
  std::set<std::string> finished;  // the executables whose last run ended well
  std::string failure;             // why one did not
  bool complete = false;
  int damaged_line = 0;

  // For messages: "ann.log", or "class.log (log 2)".
  std::string source() const;

  const Row* find(const std::string& name, int n) const;

  // The curves that one executable measures. Those with their own tiles go with the first.
  std::vector<std::string> series_of(const std::string& program, bool is_first) const;

  // Empty if every point is there and right.
  std::string flaw() const;
};

struct LogText {
  std::string text, path;
  int part = 0;
  int lines_before = 0;  // in its file
};

// Each of the logs that a file holds, one after another. Gives at least one, or throws RunError.
std::vector<LogText> log_texts_in(const std::string& path);

// Throws RunError for what is no log, or has a damaged header. The header ends up in paths.
Log parse_log(const LogText& given);

// The first log in a file.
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
