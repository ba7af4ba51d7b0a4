#include "src/data/table.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/units.h"
#include "src/product/sizes.h"

namespace data {
namespace {

using Fields = std::vector<std::string>;

// A decimal comma is a decimal point. "nan", "inf" and "0x10" are not numbers.
std::optional<double> number_in(const std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789.,eE+-") != std::string::npos) return {};
  const std::string with_point = replaced(text, ",", ".");
  char* end = nullptr;
  const double value = std::strtod(with_point.c_str(), &end);
  return *end == '\0' ? std::optional(value) : std::nullopt;
}

// 1,600 and 1.600
bool has_thousands_separator(const std::string& text) {
  const Fields parts = words_of(text, ".,");
  return parts.size() == 2 && whole_number(parts[0]).value_or(0) > 0 && parts[0].size() <= 3 &&
         whole_number(parts[1]) && parts[1].size() == 3;
}

// A space stands for any run of blanks.
char separator_of(const std::string& line) {
  const std::string text = trimmed(line, " \t,;|\"");
  if (contains(text, ";")) return ';';
  if (contains(text, "|")) return '|';
  const Fields words = words_of(text);
  if (words.empty()) return ' ';
  if (std::isalpha(static_cast<unsigned char>(text[0]))) {
    const size_t first = text.find_first_of(",\t");
    return first == std::string::npos ? ' ' : text[first];
  }
  if (words.size() == 1) return ',';
  if (has_thousands_separator(words[0]) && number_in(words[1])) return ' ';
  return contains(words[0], ",") || words[1][0] == ',' ? ',' : ' ';
}

// A separator inside quotes is part of its cell.
Fields cells_of(const std::string& line, char separator) {
  Fields cells(1);
  bool in_quotes = false;
  for (const char letter : line) {
    if (letter == '"') {
      in_quotes = !in_quotes;
    } else if (letter == separator && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = trimmed(cell);
  return cells;
}

// Empty fields at either end are a sheet's margin.
Fields fields_of(const std::string& line) {
  const char separator = separator_of(line);
  if (separator == ' ' || separator == '\t') {
    Fields fields =
        words_of(trimmed(replaced(line, "\"", ""), " \t,;|"), separator == ' ' ? " \t" : "\t");
    for (std::string& field : fields) field = trimmed(field);
    return fields;
  }
  const std::string text = trimmed(line, " \t,;|");
  const bool is_one_quote =
      std::count(text.begin(), text.end(), '"') == 2 && text.front() == '"' && text.back() == '"';
  Fields fields = cells_of(is_one_quote ? trimmed(text, "\"") : text, separator);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  const auto is_filled = [](const std::string& field) { return !field.empty(); };
  fields.erase(fields.begin(), std::find_if(fields.begin(), fields.end(), is_filled));
  return fields;
}

// A row's fields by their places under the heading, so that an empty cell moves no other and a
// column of row numbers is margin. Tabs may also just line up a row that has every field.
Fields fields_under(const std::string& heading, const std::string& row) {
  Fields fields = fields_of(row);
  const char separator = separator_of(heading);
  if (separator == ' ') return fields;
  const Fields above = cells_of(heading, separator);
  const Fields cells = cells_of(row, separator);
  const bool is_from_sheet = cells.size() == above.size() && separator != '\t';
  const bool is_full = fields.size() == fields_of(heading).size();
  if (cells.size() < 3 || (is_full && !is_from_sheet)) return fields;
  fields.clear();
  for (size_t i = 0; i < cells.size(); i++) {
    const bool is_unnamed = i < above.size() && above[i].empty();
    if (!is_unnamed || (!fields.empty() && separator != '\t')) fields.push_back(cells[i]);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

// Where spaces part the columns, "Matrix size" and "Time in ms" are still one heading each.
Fields headings_of(const std::string& text) {
  Fields fields = fields_of(text);
  if (separator_of(text) != ' ') return fields;
  Fields headings;
  std::string before;
  for (const std::string& field : fields) {
    const std::string word = lower_case(field);
    const bool goes_on = word == "in" || word[0] == '(' || word[0] == '[' ||
                         is_one_of(before, "in matrix") || (before == "kernel" && word == "time");
    if (goes_on && !headings.empty()) {
      headings.back() += " " + field;
    } else {
      headings.push_back(field);
    }
    before = word;
  }
  return headings;
}

bool names_size(const std::string& heading) {
  const std::string name = lower_case(heading.substr(0, heading.find_first_of("([", 1)));
  std::string letters = joined(words_of(name, " _-()[]"), "");
  for (const char* kind : {"matrix", "problem", "input"}) letters = replaced(letters, kind, "");
  return is_one_of(letters, "n size sizen width widthn dim dimn dimension dimensionn");
}

size_t size_column(const Fields& headings) {
  return std::find_if(headings.begin(), headings.end(), names_size) - headings.begin();
}

bool names_time(const std::string& heading) { return read_heading(heading).names_time; }

// In "n,Global,Shared (ms)" and "n,mean,std (ms)" the last heading's unit is that of both.
bool shares_last_unit(const Fields& headings, const Fields& row, size_t column) {
  const Statement own = read_heading(headings[column]);
  const bool is_average = is_one_of(lower_case(headings[column]), "avg average mean median best");
  return read_heading(headings.back()).unit > 0 && !own.is_foreign &&
         (own.names_curve || is_average) && column < row.size() && number_in(row[column]) &&
         !whole_number(row[column]);
}

// It names a size and a time; or one of them, and has room for nothing but the other.
bool is_heading(const std::string& text) {
  const Fields headings = headings_of(text);
  const bool has_size = size_column(headings) < headings.size();
  const bool has_time = std::any_of(headings.begin(), headings.end(), names_time);
  if (headings.size() != 2) return has_size && has_time;
  return has_size || (has_time && separator_of(text) != ' ');
}

// "Taille,Gain" names nothing that is known, but is set out in two cells just as the row is.
bool stands_as_heading(const std::string& title, const std::string& row) {
  const std::string separator(1, separator_of(title));
  return separator != " " && fields_of(title).size() == 2 && contains(row, separator) &&
         contains(title, separator + " ") == contains(row, separator + " ");
}

// Removes the unit from the end of "1600 1.53 ms", and gives it, or 0.
double take_unit(std::string& text) {
  const size_t last_digit = text.find_last_of(DIGITS);
  if (last_digit == std::string::npos) return 0;
  const double unit = unit_named(trimmed(text.substr(last_digit + 1), " \t\""));
  if (unit > 0) text.erase(last_digit + 1);
  return unit;
}

std::optional<double> optional_number(const std::string& text, const std::string& name) {
  if (text.empty() || text == "unknown") return {};
  const bool is_percentage = text.back() == '%';
  const double value = number_in(text.substr(0, text.size() - is_percentage)).value_or(-1);
  if (value < 0 || std::isinf(value))
    throw RunError(quoted(text) + " is not a possible " + name + ".");
  return is_percentage ? value / 100 : value;
}

[[noreturn]] void refuse_time(const std::string& text) {
  throw RunError(quoted(text) +
                 " is not a time, a positive number of seconds. Start a remark with #.");
}

// A file with no status column may hold a first launch, which includes CUDA's start-up. No tile
// effect triples a time, so a point three times above what both neighbours allow is noise.
void mark_outliers(std::vector<Point>& points) {
  for (size_t i = 0; i < points.size() && points.size() > 1; i++) {
    const double from_above = i + 1 < points.size() ? points[i + 1].seconds : 0;
    const double from_below =
        i > 0 ? points[i - 1].seconds * std::pow(1.0 * points[i].n / points[i - 1].n, 3) : 0;
    points[i].noisy = points[i].seconds > 3 * std::max(from_above, from_below);
  }
}

}  // namespace

std::string quoted(const std::string& text) {
  return "\"" + printable(text.substr(0, 40)) + (text.size() > 40 ? "...\"" : "\"");
}

void Table::add_remark(const std::string& text) {
  if (!rows_.empty() || !is_heading(text)) return remarks_.push_back({text, line});
  if (heading_.line > 0) remarks_.push_back(heading_);
  heading_ = {text, line};
  size_column_ = size_column(headings_of(text));
}

void Table::add_line(std::string text) {
  const size_t remark = std::min(text.find(" #"), text.find("\t#"));
  if (remark != std::string::npos) {
    remarks_.push_back({text.substr(remark), line});
    text.erase(remark);
  }
  if (!rows_.empty() && text == heading_.text) return;  // two files were joined
  if (rows_.empty() && is_title(fields_under(heading_.text, text))) {
    if (!fields_of(text).empty()) last_title_ = {text, line};
    return add_remark(text);
  }
  const double unit = take_unit(text);
  const Fields fields = fields_under(heading_.text, text);
  if (rows_.empty()) settle_columns(fields);
  if (rows_.empty() && heading_.line == 0 && stands_as_heading(last_title_.text, text)) {
    time_heading_ = {fields_of(last_title_.text)[1], last_title_.line};
  }
  add_row(fields, unit);
}

// A line above the rows is a title unless it has a number where a row has its size.
bool Table::is_title(const Fields& fields) const {
  if (fields.empty()) return true;
  if (number_in(fields[0]) || (size_column_ < fields.size() && number_in(fields[size_column_])))
    return false;
  const int digits = std::count_if(fields[0].begin(), fields[0].end(),
                                   [](unsigned char c) { return std::isdigit(c); });
  const bool is_mistyped_size = fields.size() == 2 && digits > 1 && number_in(fields[1]);
  return !is_mistyped_size;
}

void Table::settle_columns(const Fields& first_row) {
  Fields headings = headings_of(heading_.text);
  if (heading_.line == 0) {
    headings = {"n", ""};
    if (first_row.size() == 7 && is_one_of(first_row[6], "ok noisy wrong")) {
      headings = {"n", "time", "spread", "samples", "gflops", "error", "status"};
    } else if (first_row.size() > 2) {
      throw RunError(
          format("%zu columns, and no heading says which is the time. Keep the size and the "
                 "seconds (with a decimal point if commas part them), or head them \"n\" and "
                 "\"seconds\".",
                 first_row.size()));
    }
  } else if (first_row.size() == 2 && separator_of(heading_.text) == ' ' &&
             lower_case(headings.back()) != "status") {
    // Above two columns, all the words but the size's are the time's: "n Block 16 (ms)".
    const size_t position = size_column(headings);
    const bool size_is_last = position + 1 == headings.size();
    const bool may_be_title = headings.size() > 2 && whole_number(first_row[0]);  // "Time by size"
    headings.erase(headings.begin() + position);
    headings = {"n", joined(headings, " ")};
    if (size_is_last && !may_be_title) std::swap(headings[0], headings[1]);
  }

  Fields times;
  for (size_t i = 0; i < headings.size(); i++) {
    const std::string name = lower_case(headings[i]);
    if (is_one_of(name, "spread samples error status")) columns_[name] = i;
    const bool names_unit = is_one_of(name, "unit units time_unit");
    if (names_unit) columns_["unit"] = i;
    if (names_unit || !(names_time(headings[i]) || shares_last_unit(headings, first_row, i)))
      continue;
    columns_["seconds"] = i;
    times.push_back(quoted(headings[i]));
  }
  columns_["n"] = size_column(headings);
  if (columns_["n"] == headings.size()) columns_["n"] = columns_["seconds"] == 0 ? 1 : 0;
  if (headings.size() == 2) columns_ = {{"n", columns_["n"]}, {"seconds", 1 - columns_["n"]}};
  if (times.size() > 1) {
    line = heading_.line;
    throw RunError("there are several columns of times: " + joined(times, ", ") +
                   ". A data file holds one curve: save each with the sizes in a file of its own, "
                   "named like Shared.QuadroK620.16.");
  }
  time_heading_ = {headings[columns_["seconds"]], heading_.line};
  column_count_ = headings.size();
}

void Table::add_row(const Fields& fields, double unit) {
  const auto field = [&](const char* name) {
    const auto found = columns_.find(name);
    return found != columns_.end() && found->second < fields.size() ? fields[found->second] : "";
  };
  const std::string size = field("n");
  const std::string time = field("seconds");
  const std::string status = lower_case(field("status"));
  const double n = number_in(size).value_or(0);
  if (has_thousands_separator(size)) {
    throw RunError(quoted(size) + " is not a size. Write it with no separator, as in 1600.");
  }
  if (n != std::floor(n) || n < 1 || n > 999999) {
    throw RunError(quoted(size) +
                   " is not a size, a whole number from 1 to 999999. Start a remark with #.");
  }
  const auto add_size = [](double sum, const auto& entry) { return sum + entry.first; };
  if (is_one_of(lower_case(fields[0]), "total totals sum") &&
      n == std::accumulate(rows_.begin(), rows_.end(), 0.0, add_size)) {
    throw RunError("this row is the total of the others. Delete it, or start it with #.");
  }
  if (time.empty() || status == "wrong") {
    throw RunError(format(
        "size %.0f has no time, as when a run has failed. Collect it again, or delete the row.",
        n));
  }
  if (number_in(time).value_or(0) <= 0) refuse_time(time);
  if (fields.size() > column_count_) {
    throw RunError(
        format("%zu columns, where %zu were expected. If commas part them, write decimal points.",
               fields.size(), column_count_));
  }
  if (columns_.count("status") > 0 && !is_one_of(status, "ok noisy")) {
    throw RunError("the status is " + quoted(status) + ", not ok or noisy. Was the row cut short?");
  }
  if (const std::string word = field("unit"); !word.empty()) {
    unit = unit_named(word);
    if (unit == 0) throw RunError(quoted(word) + " is not a known unit. Write s, ms, us or ns.");
  }
  const Point point{static_cast<int>(n),
                    *number_in(time),
                    optional_number(field("spread"), "spread"),
                    optional_number(field("samples"), "samples"),
                    optional_number(field("error"), "error"),
                    status == "noisy"};
  const Row& kept = rows_.insert({point.n, {point, unit, time, line}}).first->second;
  if (kept.point.seconds != point.seconds || kept.unit != unit) {
    throw RunError(
        format("size %d has another time on line %d. Keep one run of one kernel in a file.",
               point.n, kept.line));
  }
  if (rows_.size() > MOST_SIZES)
    throw RunError(format("too many rows; the limit is %d sizes.", MOST_SIZES));
}

double Table::stated_unit() {
  const Statement column = read_heading(time_heading_.text);
  const auto refuse = [&](const Words& words) {
    line = words.line;
    throw RunError(quoted(trimmed(words.text)) +
                   " states another quantity than time, or a unit that is not known. "
                   "Give times, and head them \"seconds\", \"ms\", \"us\" or \"ns\".");
  };
  if (column.is_foreign) refuse(time_heading_);
  double unit = column.unit;
  Words source = time_heading_;
  for (const Words& remark : remarks_) {
    const Statement statement = read_remark(remark.text);
    const bool is_about_times = statement.names_time || !column.names_time;
    if (statement.is_foreign && column.unit == 0 && is_about_times) refuse(remark);
    if (statement.unit == 0 || statement.unit == unit) continue;
    if (unit > 0) {
      line = remark.line;
      throw RunError(quoted(trimmed(remark.text)) + " and " + quoted(trimmed(source.text)) +
                     " state different units. Keep the right one.");
    }
    unit = statement.unit;
    source = remark;
  }
  const bool is_plain = time_heading_.line == 0 || column.names_time || column.names_curve;
  if (unit == 0 && !is_plain) refuse(time_heading_);
  return unit;
}

// "1,531" is 1.531 or 1531. Its mark is decimal if another time shows so, or nothing says
// otherwise.
void Table::refuse_thousands(char mark, double unit) {
  const Row* doubtful = nullptr;
  double largest_unmarked = 0;
  for (const auto& [n, row] : rows_) {
    if (row.time.find(mark) == std::string::npos) {
      largest_unmarked = std::max(largest_unmarked, row.point.seconds);
    } else if (!has_thousands_separator(row.time)) {
      return;
    } else if (doubtful == nullptr) {
      doubtful = &row;
    }
  }
  if (doubtful == nullptr) return;
  const double own_unit = doubtful->unit > 0 ? doubtful->unit : unit;
  const bool thousands_are_usual = mark == ',' && own_unit > 0 && own_unit < 1e-3;
  if (!thousands_are_usual && largest_unmarked < 10 * doubtful->point.seconds) return;
  line = doubtful->line;
  throw RunError(
      quoted(doubtful->time) +
      " may hold a thousands separator. Write times without one, or with four decimals.");
}

std::vector<Point> Table::points() {
  line = 0;
  if (rows_.empty()) throw RunError("no rows of a size and a time, such as \"1600 0.00153\".");
  const double unit = stated_unit();
  for (const char mark : {',', '.'}) refuse_thousands(mark, unit);
  const bool has_other_units = std::any_of(rows_.begin(), rows_.end(), [](const auto& entry) {
    return entry.second.unit > 0 && entry.second.unit < 1;
  });
  std::vector<Point> points;
  for (const auto& [n, row] : rows_) {
    line = row.line;
    const double own_unit = row.unit > 0 ? row.unit : unit;
    if (own_unit == 0 && has_other_units) {
      throw RunError(quoted(row.time) +
                     " has no unit, though other rows have one. Add it, or give it in a heading.");
    }
    points.push_back(row.point);
    const double seconds = points.back().seconds *= own_unit > 0 ? own_unit : 1;
    if (seconds < 1e-12 || seconds > 1e6) refuse_time(row.time);
  }
  if (columns_.count("status") == 0) mark_outliers(points);
  return points;
}

}  // namespace data
