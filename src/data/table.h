// A data file's rows and their heading, however they were saved.
#pragma once

#include <string>
#include <vector>

#include "src/common/errors.h"
#include "src/data/series.h"

namespace data {

struct Line {
  std::string text;
  int number = 0;          // 0 for no line
  bool is_remark = false;  // then the text is what follows the #
};

struct LineError : RunError {
  LineError(const Line& line, const std::string& why) : RunError(why), number(line.number) {}
  int number;
};

struct Table {
  std::vector<Line> lines;  // titles, remarks, a heading and rows
  Line unit;                // the value of "# unit:"
};

// Times are in seconds unless their heading, their own row or "# unit:" says otherwise. Throws
// LineError where a line could mean two things.
std::vector<Point> read_points(const Table& table);

// A user's words, fit for a message.
std::string quoted(const std::string& text);

}  // namespace data
