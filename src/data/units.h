// What a heading, a title or a remark says about the numbers in a file.
//
// The rule: a stated unit of time is taken wherever it stands, and with none the unit is seconds.
// Words that state another quantity, or a unit that is not known, are refused, and so is a heading
// that names neither a time nor a curve if no unit is stated.
#pragma once

#include <string>

namespace data {

// The seconds in one "ms", "usec", "nanoseconds" and so on, or 0 for any other word.
double unit_named(const std::string& text);

struct Statement {
  double unit = 0;           // in seconds; 0 if none is stated
  bool names_time = false;   // by a unit, or by a word such as "time"
  bool is_foreign = false;   // another quantity, or an unknown unit
  bool names_curve = false;  // by a kernel, a block or a card: "Shared", "Block 16", "K620"
};

// A column's heading is read closely. A title or a remark may mention anything in passing.
Statement read_heading(const std::string& text);
Statement read_remark(const std::string& text);

}  // namespace data
