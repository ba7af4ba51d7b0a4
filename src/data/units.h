// What a column's heading says about its numbers.
#pragma once

#include <string>

namespace data {

// The seconds in one "ms", "usec", "nanoseconds" and so on, or 0 for any other word.
double unit_named(const std::string& text);

struct Heading {
  double unit = 0;           // in seconds; 0 if none is stated
  bool names_time = false;   // by a unit, or by a word such as "time"
  bool is_foreign = false;   // another quantity, or an unknown unit
  bool names_curve = false;  // by a kernel, a block or a card: "Shared", "Block 16", "K620"
  int other_words = 0;       // more than one suggests a sentence
};

Heading read_heading(const std::string& text);

// Whether prose plainly says that the numbers are not seconds, as "Times in ms" does. That is only
// ever a reason to refuse a file. A remark may mention a unit in passing, and a title may not.
bool announces_unit(const std::string& text, bool is_title);

}  // namespace data
