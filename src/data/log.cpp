#include "src/data/log.h"

#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <tuple>
#include <utility>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/data/run_names.h"
#include "src/product/sizes.h"

namespace data {
namespace {

constexpr int LARGEST_SIZE = 46340;  // the executables index a matrix with 31 bits
constexpr int CONNECTION_LOST = 255;
constexpr const char* KEYS =
    "log_format name gpu emulated multiprocessors capability peak_gflops host via node device "
    "date driver toolkit revision sources label type pad cold fill range series";
constexpr const char* OPTIONAL_KEYS = "slice fingerprints resumes";

bool is_number(const std::string& text) {
  char* end = nullptr;
  std::strtod(text.c_str(), &end);
  return std::isdigit(static_cast<unsigned char>(text[0])) && *end == '\0';
}

std::vector<std::string> clean_lines(const std::string& text) {
  std::vector<std::string> lines = lines_of(replaced(text, "\uFEFF", ""));
  for (std::string& line : lines) line = trimmed(line);
  return lines;
}

// Such a copy has other separators, quotes, or empty cells after each remark.
bool is_from_spreadsheet(const std::string& line) {
  const bool is_padded = starts_with(trimmed(line, "\""), "# log_format:") &&
                         contains(",;\"", line.substr(line.size() - 1));
  return is_padded || starts_with(line, "kernel;") || starts_with(line, "kernel\t");
}

void read_settings(Log& log) {
  const auto refuse = [&](const std::string& why) { throw RunError(log.source() + why); };
  if (log.header.count("log_format") == 0) {
    refuse(" is not a log: it does not start with \"# log_format:\". Logs are in data/logs/.");
  }
  if (const std::string version = log.header["log_format"]; version != "1") {
    refuse(" has log format " + version + ", and this version reads only format 1.");
  }
  for (const std::string& key : words_of(KEYS)) {
    if (log.header.count(key) == 0) refuse(" is damaged: its header has no \"" + key + "\" line.");
  }
  if (!is_made_of(log.header["name"], "-")) {
    refuse(" is damaged: its name holds more than letters, digits and hyphens.");
  }
  log.series = words_of(log.header["series"]);
  const auto is_series = [](const std::string& name) {
    const std::vector<std::string> parts = split(name, '.');
    return parts.size() == 2 && is_kernel_name(parts[0]) && parse_block(parts[1]);
  };
  if (log.series.empty() || !std::all_of(log.series.begin(), log.series.end(), is_series)) {
    refuse(" is damaged: its list of series is not valid.");
  }
  try {
    log.range = parse_range(log.header["range"]);
  } catch (const UsageError&) {
    refuse(" is damaged: its header has no valid range.");
  }
}

}  // namespace

std::string Range::text() const {
  return format("%d:%d", first, last) + (step > 1 ? format(":%d", step) : "");
}

std::string Range::parts_where(const std::function<bool(int)>& test) const {
  std::vector<Range> parts;
  for (int n = first; n <= last; n += step) {
    if (!test(n)) continue;
    if (parts.empty() || parts.back().last != n - step) parts.push_back({n, n, step});
    parts.back().last = n;
  }
  std::string words;
  for (const Range& part : parts) words += part.text() + " ";
  return trimmed(words);
}

int parse_size(const std::string& option, const std::string& text) {
  const long long size = whole_number(text).value_or(0);
  if (size < 1) throw UsageError(option + ": \"" + text + "\" is not a whole number above 0.");
  if (size <= LARGEST_SIZE) return size;
  throw UsageError(option + ": " + text + format(" is over the limit of %d.", LARGEST_SIZE));
}

Range parse_range(const std::string& text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() > 3 || !std::all_of(parts.begin(), parts.end(), whole_number)) {
    throw UsageError("--range: \"" + text +
                     "\" is not a range. Write FIRST:LAST or FIRST:LAST:STEP, such as 1580:1620.");
  }
  const int first = parse_size("--range", parts[0]);
  const Range range{first, parts.size() > 1 ? parse_size("--range", parts[1]) : first,
                    parts.size() > 2 ? parse_size("--range", parts[2]) : 1};
  if (range.last < first) {
    throw UsageError("--range: " + text +
                     format(" runs backwards. Write %d:%d.", range.last, first));
  }
  if (range.count() <= MOST_SIZES) return range;
  throw UsageError(format("--range: %s holds %d sizes, over the limit of %d. Give a larger step.",
                          text.c_str(), range.count(), MOST_SIZES));
}

std::string Row::series() const { return kernel + (block.size() == 1 ? ".0" : ".") + block; }

double Row::pace_seconds() const {
  return is_number(pace) ? std::strtod(pace.c_str(), nullptr) : 0;
}

std::optional<Row> parse_row(const std::string& line) {
  const std::vector<std::string> field = split(line, ',');
  if (field.size() < 14 || !whole_number(field[5]) || field[5].size() > 9) return {};
  Row row{line,      field[0],  field[2],  field[7],  field[8],           field[9],
          field[10], field[11], field[12], field[13], std::stoi(field[5])};
  const bool is_timed = is_one_of(row.status, "ok noisy") && is_number(row.seconds) &&
                        std::atof(row.seconds.c_str()) > 0 && is_number(row.spread) &&
                        is_number(row.samples) && is_number(row.gflops) &&
                        is_made_of(row.error, "+-.");
  if (is_timed || row.status == "wrong") return row;
  return {};
}

std::string Log::source() const { return part > 0 ? path + format(" (log %d)", part) : path; }

std::vector<std::string> Log::series_of(const std::string& program, bool is_first) const {
  std::vector<std::string> own;
  for (const std::string& name : series) {
    if (ends_with(name, replaced(program, "matmul", ".")) ||
        (is_first && ends_with(name, ".auto"))) {
      own.push_back(name);
    }
  }
  return own;
}

const Row* Log::find(const std::string& name, int n) const {
  const auto found = rows.find({name, n});
  return found == rows.end() ? nullptr : &found->second;
}

std::string Log::flaw() const {
  if (damaged_line > 0) return format("line %d is not a row of this run.", damaged_line);
  for (const std::string& name : series) {
    for (int n = range.first; n <= range.last; n += range.step) {
      const Row* row = find(name, n);
      if (row == nullptr) return format("it has no row for %s at size %d.", name.c_str(), n);
      if (row->status == "wrong") return name + format(" gave a wrong product at size %d.", n);
    }
  }
  return "";
}

Header header_of(const std::string& text) {
  Header header;
  for (const std::string& line : clean_lines(text)) {
    if (line.empty()) continue;
    const size_t colon = line.find(':');
    if (!starts_with(line, "# ") || colon == std::string::npos) break;
    header[line.substr(2, colon - 2)] = printable(trimmed(line.substr(colon + 1)));
  }
  return header;
}

std::string log_opening(const Header& header) {
  std::string text;
  for (const std::string& key : words_of(std::string(KEYS) + " " + OPTIONAL_KEYS)) {
    if (header.count(key) > 0) text += trimmed("# " + key + ": " + header.at(key)) + "\n";
  }
  return text + CSV_COLUMNS + "\n";
}

Log parse_log(const LogText& given) {
  const std::string& text = given.text;
  Log log;
  log.path = given.path;
  log.part = given.part;
  log.runs.emplace_back();
  const std::vector<std::string> lines = clean_lines(text);
  if (std::any_of(lines.begin(), lines.end(), is_from_spreadsheet) &&
      contains(text, "log_format")) {
    throw RunError(log.source() +
                   " was saved by a spreadsheet, which may have rounded its times. Use the log as "
                   "it was written to data/logs/.");
  }
  log.header = header_of(text);
  read_settings(log);
  std::vector<std::string> notes;
  int number = given.lines_before;
  for (const std::string& line : lines) {
    number++;
    const std::vector<std::string> words = words_of(line, " ,");
    if (starts_with(line, "# run: ") && words.size() > 2) {
      notes.clear();
      log.finished.erase(words[2]);
      log.runs.push_back({{}, contains(line, " --pace ")});
    }
    if (starts_with(line, "# note: ")) notes.push_back(line.substr(std::strlen("# note: ")));
    if (starts_with(line, "# finished: ")) log.finished.insert(words.back());
    if (starts_with(line, "# failed: ") && words.size() > 2) {
      log.failure = explain_exit(words[2], std::atoi(words.back().c_str()), notes);
    }
    if (line == "# complete: yes") log.complete = true;
    if (words.empty() || line[0] == '#' || words[0] == "kernel") continue;

    const std::optional<Row> row = parse_row(line);
    if (row && std::count(log.series.begin(), log.series.end(), row->series()) > 0) {
      const Place place{row->series(), row->n};
      log.rows[place] = log.runs.back().rows[place] = *row;
    } else if (log.damaged_line == 0) {
      log.damaged_line = number;
    }
  }
  return log;
}

std::vector<LogText> log_texts_in(const std::string& path) {
  if (!path_exists(path) || is_folder(path)) throw RunError("cannot read the log " + path + ".");
  std::vector<LogText> logs = {{"", path}};
  bool has_begun = false;
  int number = 0;
  for (const std::string& line : lines_of(read_file(path, 100))) {
    // A log that lacks its last line break runs into the next one's first line.
    size_t start = starts_with(line, "# label:") ? std::string::npos : line.find("# log_format:");
    if (start != std::string::npos && std::exchange(has_begun, true)) {
      logs.back().text += line.substr(0, start);
      logs.back().part = logs.size();
      logs.push_back({"", path, logs.back().part + 1, number});
    } else {
      start = 0;
    }
    logs.back().text += line.substr(start) + "\n";
    number++;
  }
  return logs;
}

Log read_log(const std::string& path) { return parse_log(log_texts_in(path)[0]); }

std::vector<Log> logs_in(const std::string& data) {
  std::vector<Log> logs;
  for (const std::string& path : list_folder(data + "/logs")) {
    try {
      if (ends_with(path, ".log")) logs.push_back(read_log(path));
    } catch (const RunError&) {  // someone else's, or damaged: no use to this run
    }
  }
  // Dates are to the second, so the files' own times order the runs within one.
  const auto moment = [](const Log& log) {
    struct stat file {};
    stat(log.path.c_str(), &file);
    return std::tuple(log.header.at("date"), file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
  };
  sort_stably(logs, [&](auto& a, auto& b) { return moment(a) > moment(b); });
  return logs;
}

std::string explain_exit(const std::string& program, int status,
                         const std::vector<std::string>& notes) {
  std::string message;  // the last one; an indented line continues the one before
  for (const std::string& note : notes) {
    message = starts_with(note, " ") ? message + " " + trimmed(note) : note;
  }
  if (status == CONNECTION_LOST) return trimmed("the connection was lost. " + message);
  const std::map<int, std::string> signals = {{SIGKILL, "KILL"}, {SIGTERM, "TERM"},
                                              {SIGSEGV, "SEGV"}, {SIGABRT, "ABRT"},
                                              {SIGINT, "INT"},   {SIGBUS, "BUS"}};
  if (const int signal = status - 128; signal > 0) {
    return program + " was ended by signal " +
           (signals.count(signal) > 0 ? signals.at(signal) : std::to_string(signal)) + ".";
  }
  return message.empty() ? program + format(" ended with status %d.", status) : message;
}

}  // namespace data
