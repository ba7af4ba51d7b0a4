#include "src/data/table.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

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

long digits_in(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

// 1,600, 1.600 and 1 600
bool has_thousands_separator(const std::string& text) {
  const Fields parts = words_of(text, "., ");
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
    in_quotes ^= letter == '"';
    if (letter == separator && !in_quotes) cells.emplace_back();
    if (letter != '"' && (letter != separator || in_quotes)) cells.back() += letter;
  }
  for (std::string& cell : cells) cell = trimmed(cell);
  return cells;
}

// Empty fields at either end are a sheet's margin.
Fields fields_of(const std::string& line, char separator) {
  const std::string text = trimmed(line, " \t,;|");
  if (separator == ' ') return words_of(replaced(text, "\"", ""));
  const bool is_one_quote =
      std::count(text.begin(), text.end(), '"') == 2 && text.front() == '"' && text.back() == '"';
  Fields fields = cells_of(is_one_quote ? trimmed(text, "\"") : text, separator);
  if (separator == '\t') fields.erase(std::remove(fields.begin(), fields.end(), ""), fields.end());
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  while (!fields.empty() && fields.front().empty()) fields.erase(fields.begin());
  return fields;
}

Fields fields_of(const std::string& line) { return fields_of(line, separator_of(line)); }

// A row's fields by their places under the heading, so that an empty cell moves no other and a
// column of row numbers is margin. Tabs may also just line up a row that has every field.
Fields fields_under(const std::string& heading, const std::string& row) {
  const char separator = separator_of(heading);
  const Fields above = cells_of(heading, separator);
  const Fields cells = cells_of(row, separator);
  if (separator == ' ' || cells.size() < 3) return fields_of(row);
  Fields fields = fields_of(row, separator);
  const bool is_from_sheet = cells.size() == above.size() && separator != '\t';
  if (fields.size() == fields_of(heading).size() && !is_from_sheet) return fields;
  fields.clear();
  for (size_t i = 0; i < cells.size(); i++) {
    const bool is_unnamed = i < above.size() && above[i].empty();
    if (!is_unnamed || (!fields.empty() && separator != '\t')) fields.push_back(cells[i]);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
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

// Where spaces part the columns, "Matrix size" and "Time in ms" are still one heading each. Above
// two columns, so are all the words that follow the size's: "n Block 16 (ms)".
Fields headings_of(const std::string& text, size_t columns = 0) {
  if (separator_of(text) != ' ') return fields_of(text);
  Fields headings;
  std::string before;
  for (const std::string& field : fields_of(text)) {
    const std::string word = lower_case(field);
    const bool is_second_of_two = columns == 2 && headings.size() == 2 && names_size(headings[0]);
    const bool goes_on = word == "in" || word[0] == '(' || word[0] == '[' ||
                         is_one_of(before, "in matrix") || (before == "kernel" && word == "time") ||
                         (is_second_of_two && !ends_with(text, " status"));
    if (!goes_on || headings.empty()) headings.emplace_back();
    headings.back() = trimmed(headings.back() + " " + field);
    before = word;
  }
  return headings;
}

// Removes the unit from the end of "1600 1.53 ms", and gives it, or 0.
double take_unit(std::string& text) {
  const size_t last_digit = text.find_last_of(DIGITS);
  if (last_digit == std::string::npos) return 0;
  const double unit = unit_named(trimmed(text.substr(last_digit + 1), " \t\""));
  if (unit > 0) text.erase(last_digit + 1);
  return unit;
}

// It names a size and a time, or is set out in two cells just as the row is. A remark, or words
// parted by spaces, may be a sentence, so they must name the columns and little else.
bool is_heading(const Line& line, std::string row, bool is_below_heading) {
  take_unit(row);
  const Fields fields = fields_under(line.text, row);
  const Fields headings = headings_of(line.text, fields.size());
  const std::string separator(1, separator_of(line.text));
  const bool has_size = size_column(headings) < headings.size();
  if (is_below_heading && (line.is_remark || !has_size)) return false;
  if (headings.size() == 2 && separator != " " && !line.is_remark) {
    return has_size || (contains(row, separator) && !fields.empty() && number_in(fields[0]) &&
                        contains(line.text, separator + " ") == contains(row, separator + " "));
  }
  const bool fits_row = headings.size() == fields.size();
  if (line.is_remark && (!fits_row || (separator == ";" && !contains(row, ";")))) return false;
  if (separator == " " && !fits_row && fields.size() == 2 && size_column(headings) > 0)
    return false;
  const auto names_numbers = [&](const std::string& text) {
    const Heading heading = read_heading(text);
    if (headings.size() > 2) return heading.names_time;
    const bool is_terse = heading.other_words == 0 && digits_in(text) == 0;
    const bool is_prose = line.is_remark && heading.unit > 0 ? !is_terse : heading.other_words > 1;
    return (heading.names_time || heading.is_foreign) && !is_prose;
  };
  return has_size && std::any_of(headings.begin(), headings.end(), names_numbers);
}

// Below a heading, any number makes a row. With none, "1580* 0.0009" is a row and "Lab 3" a title.
bool looks_like_row(const Fields& fields, bool is_below_heading) {
  if (!fields.empty() && number_in(trimmed(fields[0], "*?!~()[]:'"))) return true;
  const Fields words = words_of(joined(fields, " "));
  for (size_t i = 0; i < words.size(); i++) {
    const std::string number = words[i].substr(0, words[i].find_first_not_of("0123456789.,"));
    if (!number_in(number)) continue;
    if (is_below_heading && (i == 0 || fields.size() > 1)) return true;
    const bool is_time = std::fmod(*number_in(number), 1) > 0 || (i == 1 && number_in(words[i]));
    if (is_time && i > 0 && digits_in(words[i - 1]) > 1) return true;
  }
  return false;
}

// In "n,Global,Shared (ms)" and "n,mean,std (ms)" the last heading's unit is that of both.
bool shares_last_unit(const Fields& headings, const Fields& row, size_t column) {
  const Heading own = read_heading(headings[column]);
  const bool is_average = is_one_of(lower_case(headings[column]), "avg average mean median best");
  return read_heading(headings.back()).unit > 0 && !own.is_foreign &&
         (own.names_curve || is_average) && column < row.size() && number_in(row[column]) &&
         !whole_number(row[column]);
}

struct Layout {
  Line heading;
  Fields headings;
  std::map<std::string, size_t> columns;  // by format 1's names
  size_t first_row = 0;                   // among the table's lines
};

// The heading is the last one above the rows. A remark is one only where there is no other.
Layout find_heading(const std::vector<Line>& lines) {
  Layout layout;
  size_t next = 0;  // the next line that is no remark
  for (size_t& at = layout.first_row; at < lines.size(); at++) {
    const Line& line = lines[at];
    const bool is_below_heading = layout.heading.number > 0;
    const Fields fields = fields_under(layout.heading.text, line.text);
    const bool may_be_row = !line.is_remark && line.text != layout.heading.text;
    if (may_be_row && looks_like_row(fields, is_below_heading)) return layout;
    while (next <= at || (next < lines.size() && lines[next].is_remark)) next++;
    if (next < lines.size() && is_heading(line, lines[next].text, is_below_heading))
      layout.heading = line;
  }
  throw LineError({}, "no rows of a size and a time, such as \"1600 0.00153\".");
}

void find_columns(Layout& layout, Line first_row) {
  take_unit(first_row.text);
  const Fields row = fields_under(layout.heading.text, first_row.text);
  Fields& headings = layout.headings = headings_of(layout.heading.text, row.size());
  if (headings.size() < 2 && row.size() == 7 && is_one_of(row[6], "ok noisy wrong")) {
    headings = {"n", "time", "spread", "samples", "gflops", "error", "status"};
  } else if (headings.size() < 2 && row.size() > 2) {
    throw LineError(first_row,
                    std::to_string(row.size()) +
                        " columns, and no heading says which is the time. Head them, as in "
                        "\"n,seconds,note\". If commas part them, write decimal points.");
  }
  if (headings.size() < 2) headings = {"n", ""};

  std::map<std::string, size_t>& columns = layout.columns;
  Fields times;
  for (size_t i = 0; i < headings.size(); i++) {
    const std::string name = lower_case(headings[i]);
    if (is_one_of(name, "spread samples error status")) columns[name] = i;
    if (is_one_of(name, "unit units time_unit")) {
      columns["unit"] = i;
    } else if (read_heading(headings[i]).names_time || shares_last_unit(headings, row, i)) {
      columns["seconds"] = i;
      times.push_back(quoted(headings[i]));
    }
  }
  columns["n"] = size_column(headings);
  if (columns["n"] == headings.size()) columns["n"] = columns["seconds"] == 0 && !times.empty();
  if (headings.size() == 2) columns = {{"n", columns["n"]}, {"seconds", 1 - columns["n"]}};
  if (times.size() > 1 && headings.size() > 2) {
    throw LineError(layout.heading,
                    "there are several columns of times: " + joined(times, ", ") +
                        ". A data file holds one curve: save each with the sizes in a file of its "
                        "own, named like Shared.QuadroK620.16.");
  }
}

struct Row {
  Point point;
  double unit = 0;  // in seconds; 0 if nothing states one
  Line time;
};

using RowsBySize = std::map<int, Row>;

[[noreturn]] void refuse_time(const Line& time) {
  throw LineError(time, quoted(time.text) +
                            " is not a time, a positive number of seconds. Start a remark with #.");
}

void add_row(Line line, const Layout& layout, double unit, RowsBySize& rows) {
  if (const double own = take_unit(line.text); own > 0) unit = own;
  const Fields fields = fields_under(layout.heading.text, line.text);
  const auto field = [&](const char* name) {
    const auto found = layout.columns.find(name);
    const bool is_there = found != layout.columns.end() && found->second < fields.size();
    return is_there ? fields[found->second] : "";
  };
  const auto require = [&](bool holds, const std::string& why) {
    if (!holds) throw LineError(line, why);
  };
  const auto optional_number = [&](const char* name) -> std::optional<double> {
    const std::string text = field(name);
    if (text.empty() || text == "unknown") return {};
    const bool is_percentage = text.back() == '%';
    const double value = number_in(text.substr(0, text.size() - is_percentage)).value_or(-1);
    require(value >= 0 && !std::isinf(value), quoted(text) + " is not a possible " + name + ".");
    return is_percentage ? value / 100 : value;
  };

  const std::string size = field("n");
  const Line time{field("seconds"), line.number};
  const std::string status = lower_case(field("status"));
  const double n = number_in(size).value_or(0);
  require(!has_thousands_separator(size),
          quoted(size) + " is not a size. Write it with no separator, as in 1600.");
  require(n == std::floor(n) && n >= 1 && n <= 999999,
          quoted(size) + " is not a size, a whole number from 1 to 999999. Start a remark with #.");
  require(!is_one_of(lower_case(fields[0]), "total totals sum"),
          "this row is the total of the others. Delete it, or start it with #.");
  require(!time.text.empty() && status != "wrong",
          "size " + size +
              " has no time, as when a run has failed. Collect it again, or delete the row.");
  if (number_in(time.text).value_or(0) <= 0) refuse_time(time);
  require(fields.size() <= layout.headings.size(),
          format("%zu columns, where %zu were expected. If commas part them, write decimal points.",
                 fields.size(), layout.headings.size()));
  require(layout.columns.count("status") == 0 || is_one_of(status, "ok noisy"),
          "the status is " + quoted(status) + ", not ok or noisy. Was the row cut short?");
  if (const std::string word = field("unit"); !word.empty()) {
    unit = unit_named(word);
    require(unit > 0, quoted(word) + " is not a known unit. Write s, ms, us or ns.");
  }
  require(rows.empty() || (unit == 0) == (rows.begin()->second.unit == 0),
          "some rows have a unit and some have none. Give it in the heading.");
  const Point point{static_cast<int>(n),        *number_in(time.text),    optional_number("spread"),
                    optional_number("samples"), optional_number("error"), status == "noisy"};
  const Row& kept = rows.insert({point.n, {point, unit, time}}).first->second;
  require(kept.point.seconds == point.seconds && kept.unit == unit,
          format("size %d has another time on line %d. Keep one run of one kernel in a file.",
                 point.n, kept.time.number));
  require(rows.size() <= MOST_SIZES, format("too many rows; the limit is %d sizes.", MOST_SIZES));
}

// That of the time column's heading or of "# unit:", or else 0.
double stated_unit(const Table& table, const Layout& layout) {
  const Line time{layout.headings[layout.columns.at("seconds")], layout.heading.number};
  const Heading column = read_heading(time.text);
  const double unit = read_heading(table.unit.text).unit;
  const bool is_plain = time.text.empty() || column.names_time || column.names_curve || unit > 0;
  if (const bool is_unknown = table.unit.number > 0 && unit == 0;
      is_unknown || column.is_foreign || !is_plain) {
    const Line& line = is_unknown ? table.unit : time;
    throw LineError(line, quoted(line.text) +
                              " states another quantity than time, or a unit that is not known. "
                              "Give times, and head them \"seconds\", \"ms\", \"us\" or \"ns\".");
  }
  if (unit > 0 && column.unit > 0 && unit != column.unit) {
    throw LineError(table.unit, quoted(table.unit.text) + " and " + quoted(time.text) +
                                    " state different units. Keep the right one.");
  }
  return std::max(unit, column.unit);
}

void refuse_unit_in_prose(const Table& table, const Layout& layout) {
  for (size_t at = 0; at < table.lines.size(); at++) {
    const Line& line = table.lines[at];
    const bool is_title = !line.is_remark && at < layout.first_row;
    if ((!is_title && !line.is_remark) || line.number == layout.heading.number) continue;
    const bool names_speed =
        is_title && layout.heading.number == 0 && contains(lower_case(line.text), "flop");
    if (!names_speed && !announces_unit(line.text, is_title)) continue;
    throw LineError(line, quoted(trimmed(line.text)) +
                              " seems to give a unit, but no title or remark sets one. Put it in "
                              "the time column's heading, as in \"n,Time (ms)\", or add a line "
                              "\"# unit: ms\" (or s, us or ns).");
  }
}

// "1,531" is 1.531 or 1531. It is decimal if another time shows so, or nothing says otherwise.
void refuse_thousands(const RowsBySize& rows, char mark) {
  const Row* doubtful = nullptr;
  double largest_unmarked = 0;
  for (const auto& [n, row] : rows) {
    const bool is_marked = row.time.text.find(mark) != std::string::npos;
    if (is_marked && !has_thousands_separator(row.time.text)) return;
    if (is_marked && doubtful == nullptr) doubtful = &row;
    if (!is_marked) largest_unmarked = std::max(largest_unmarked, row.point.seconds);
  }
  if (doubtful == nullptr) return;
  const bool thousands_are_usual = mark == ',' && doubtful->unit > 0 && doubtful->unit < 1e-3;
  if (!thousands_are_usual && largest_unmarked < 10 * doubtful->point.seconds) return;
  throw LineError(doubtful->time, quoted(doubtful->time.text) +
                                      " may hold a thousands separator. Write times without one, "
                                      "or with four decimals.");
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

std::vector<Point> read_points(const Table& table) {
  Layout layout = find_heading(table.lines);
  find_columns(layout, table.lines[layout.first_row]);
  const double unit = stated_unit(table, layout);
  RowsBySize rows;
  for (size_t at = layout.first_row; at < table.lines.size(); at++) {
    const Line& line = table.lines[at];
    // The heading comes again where two files were joined.
    if (!line.is_remark && line.text != layout.heading.text) add_row(line, layout, unit, rows);
  }
  for (const char mark : {',', '.'}) refuse_thousands(rows, mark);
  if (rows.begin()->second.unit == 0) refuse_unit_in_prose(table, layout);
  std::vector<Point> points;
  for (const auto& [n, row] : rows) {
    const double seconds = points.emplace_back(row.point).seconds *= row.unit > 0 ? row.unit : 1;
    if (seconds < 1e-12 || seconds > 1e6) refuse_time(row.time);
  }
  if (layout.columns.count("status") == 0) mark_outliers(points);
  return points;
}

}  // namespace data
