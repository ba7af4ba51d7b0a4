#include "src/data/data_file.h"

#include <cmath>
#include <cstdio>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/data/table.h"

namespace data {
namespace {

constexpr int MOST_MEGABYTES = 2;
constexpr const char* FILE_KEYS =
    "format kernel block gpu emulated multiprocessors capability host date driver toolkit "
    "revision fingerprint label type pad cold fill slice credit range columns";
constexpr const char* COLUMNS = "n seconds spread samples gflops error status";

// The keys that the program calculates with or branches on have a form, and one spelling.
constexpr const char* CHECKED_KEYS =
    "format kernel block slice emulated cold multiprocessors pad capability type";

std::optional<std::string> checked_value(const std::string& key, std::string value) {
  const auto only_if = [&](bool possible) {
    return possible ? std::optional(value) : std::nullopt;
  };
  if (key == "format") return only_if(value == "1");
  if (key == "kernel") return only_if(is_kernel_name(value));
  if (key == "emulated" || key == "cold") return only_if(is_one_of(value, "yes no"));
  if (key == "type") return only_if(is_one_of(value, "float double int"));
  if (key == "block") {
    if (starts_with(value, "0")) value.erase(0, 1);
    return only_if(parse_block(value).has_value());
  }
  if (key == "capability") {
    value = whole_number(value) ? value + ".0" : replaced(value, ",", ".");
    const std::vector<std::string> parts = split(value, '.');
    return only_if(parts.size() == 2 && whole_number(parts[0]) && whole_number(parts[1]));
  }
  return only_if(whole_number(value) && value.size() < 7);
}

// False if the line turns out to be only somebody's remark.
bool set_key(Header& header, const std::string& key, const std::string& text) {
  if (text == "unknown") return true;
  if (!is_one_of(key, CHECKED_KEYS)) {
    header[key] = printable(replaced(text, "\t", " "));
    return true;
  }
  if (text.empty() || lower_case(text) == "none") return true;
  const std::optional<std::string> value = checked_value(key, lower_case(text));
  if (!value && key == "format" && whole_number(text)) {
    throw RunError("format " + text + " is not known; this version reads format 1.");
  }
  if (!value && header.count("format") > 0) {
    throw RunError(quoted(text) + " is not a possible value of \"" + key + "\".");
  }
  if (value && header.emplace(key, *value).first->second != *value) {
    throw RunError("a second run starts here. Keep one run in a file.");
  }
  return value.has_value();
}

void read_comment(std::string text, int number, Header& header, Table& table) {
  // A spreadsheet quotes the line, pads it with separators, or puts them in place of its spaces.
  if (text[0] == '"') text = replaced(text, "\"", "");
  if (text.find_first_of(",;\t") == 1) text = replaced(text, text.substr(1, 1), " ");
  text = trimmed(text, "# \t,;");
  const size_t colon = text.find(':');
  const std::string key =
      colon == std::string::npos ? "" : lower_case(trimmed(text.substr(0, colon)));
  const std::string value = trimmed(text.substr(colon + 1));
  if (key == "columns") {
    table.lines.push_back({value, number});
  } else if (is_one_of(key, "unit units")) {
    if (table.unit.number > 0 && table.unit.text != value)
      throw RunError("a second unit is given.");
    table.unit = {value, number};
  } else if (!is_one_of(key, FILE_KEYS) || !set_key(header, key, value)) {
    table.lines.push_back({text, number, true});
  }
}

// A # starts a remark, unless it ends a cell, as in "Run #,n,Time".
void read_line(const std::string& line, int number, Header& header, Table& table) {
  if (starts_with(trimmed(line, " \t\""), "#"))
    return read_comment(trimmed(line), number, header, table);
  size_t remark = line.find('#');
  if (line.find_first_of(",;|\t\"", remark) == remark + 1) remark = std::string::npos;
  if (!trimmed(line, " \t,;|\"").empty()) table.lines.push_back({line.substr(0, remark), number});
  if (remark != std::string::npos) table.lines.push_back({line.substr(remark + 1), number, true});
}

std::string without_invisible_marks(const std::string& text) {
  // The byte-order mark, the zero-width space and the no-break space.
  return replaced(replaced(replaced(text, "\uFEFF", ""), "\u200B", ""), "\u00A0", " ");
}

void complete_header(Series& series) {
  Header& header = series.header;
  const std::optional<FileName> name = parse_file_name(series.path);
  series.device = name ? printable(name->device) : "unknown";
  if (name) {
    header.emplace("kernel", name->kernel);
    header.emplace("block", name->block == AUTO_BLOCK ? "auto" : std::to_string(name->block));
    Header settings = settings_in(series.device);
    // A full header would say so itself: there, -slice4 is somebody's label.
    if (series.known("revision")) settings.erase("slice");
    header.merge(settings);
  }
  header.emplace("range", format("%d:%d", series.points.front().n, series.points.back().n));
}

std::string number_text(const std::optional<double>& value) {
  return value ? format("%.6g", *value) : "unknown";
}

}  // namespace

Series parse_series(const std::string& text, const std::string& path) {
  Series series;
  series.path = path;
  Table table;
  int number = 0;
  try {
    if (text.find('\0') != std::string::npos) {
      throw RunError("not plain text (a workbook, or UTF-16). Save it as CSV or UTF-8 text.");
    }
    for (const std::string& line : lines_of(without_invisible_marks(text))) {
      read_line(line, ++number, series.header, table);
    }
    series.points = read_points(table);
  } catch (const RunError& error) {
    if (const auto* at_line = dynamic_cast<const LineError*>(&error)) number = at_line->number;
    throw RunError(printable(path) + (number > 0 ? format(":%d: ", number) : ": ") + error.what());
  }
  complete_header(series);
  return series;
}

Series read_series(const std::string& path) {
  if (path.find_first_of("\n\r\t\033") != std::string::npos) {
    throw RunError(printable(path) + ": its name holds a control character. Rename it.");
  }
  Series series = parse_series(read_file(path, MOST_MEGABYTES), path);
  if (!series.spans_its_range()) {
    notice(format("%s has sizes %d to %d, but states the range %s. Was it cut short?",
                  printable(path).c_str(), series.points.front().n, series.points.back().n,
                  series["range"].c_str()));
  }
  return series;
}

std::vector<Series> read_each(const std::vector<std::string>& paths) {
  std::vector<Series> all;
  for (const std::string& path : paths) {
    try {
      all.push_back(read_series(path));
    } catch (const RunError& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
  }
  return all;
}

std::string data_file_text(const Header& header, const std::vector<std::string>& rows) {
  Header values = {{"format", "1"}, {"columns", COLUMNS}};
  values.insert(header.begin(), header.end());
  std::string text;
  for (const std::string& key : words_of(FILE_KEYS)) {
    const std::string value = values.emplace(key, "unknown").first->second;
    if (is_one_of(key, "fingerprint fill slice credit") && is_one_of(value, "random unknown"))
      continue;
    text += "# " + key + (value.empty() ? ":" : ": ") + value + "\n";
  }
  for (const std::string& row : rows) text += row + "\n";
  return text;
}

std::string data_file_text(const Series& series) {
  std::vector<std::string> rows;
  for (const Point& point : series.points) {
    rows.push_back(format("%d %.6e %s %s %.6g %s %s", point.n, point.seconds,
                          number_text(point.spread).c_str(), number_text(point.samples).c_str(),
                          point.gflops(), number_text(point.error).c_str(),
                          point.noisy ? "noisy" : "ok"));
  }
  return data_file_text(series.header, rows);
}

}  // namespace data
