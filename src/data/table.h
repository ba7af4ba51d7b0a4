// A data file's rows and their heading, however they were saved.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/data/series.h"

namespace data {

// Takes a file's lines one at a time. Throws RunError where one could mean two things.
class Table {
 public:
  void add_remark(const std::string& text);  // what follows a #
  void add_line(std::string text);           // a title, a heading or a row
  std::vector<Point> points();

  // The line being read; after an error, the one at fault, or 0 for the whole file.
  int line = 0;

 private:
  using Fields = std::vector<std::string>;
  struct Words {
    std::string text;
    int line = 0;
  };
  struct Row {
    Point point;
    double unit = 0;  // if the row states its own
    std::string time;
    int line = 0;
  };

  bool is_title(const Fields& fields) const;
  void settle_columns(const Fields& first_row);
  void add_row(const Fields& fields, double unit);
  double stated_unit();  // 0 if there is none
  void refuse_thousands(char mark, double unit);

  std::vector<Words> remarks_;
  Words last_title_, heading_, time_heading_;
  std::map<std::string, size_t> columns_;  // by format 1's names
  size_t size_column_ = 0;
  size_t column_count_ = 0;
  std::map<int, Row> rows_;
};

// A user's words, fit for a message.
std::string quoted(const std::string& text);

}  // namespace data
