#include "src/plots/bench.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "src/common/format.h"
#include "src/common/sizes.h"
#include "src/common/text.h"

namespace {

// One kernel's points in one column of the tables.
struct Cell {
  double log_sum = 0;
  int count = 0;
  double error = 0;
  bool noisy = false;
  bool wrong = false;

  double speed() const { return std::exp(log_sum / count); }
};

struct Sheet {
  std::vector<std::string> kernels, columns;
  std::map<std::pair<std::string, std::string>, Cell> cells;
};

void add_once(std::vector<std::string>& list, const std::string& word) {
  if (std::find(list.begin(), list.end(), word) == list.end()) list.push_back(word);
}

std::string text_of(Window window) { return format("%d:%d", window.first, window.last); }

Sheet sheet_of(const BenchRows& rows, Window window) {
  Sheet sheet;
  for (const BenchRow& row : rows) {
    const std::string column = window.holds(row) ? text_of(window) : row.size();
    add_once(sheet.kernels, row.kernel);
    add_once(sheet.columns, column);
    Cell& cell = sheet.cells[{row.kernel, column}];
    cell.wrong |= row.wrong;
    if (row.wrong) continue;
    cell.noisy |= row.point.noisy;
    cell.log_sum += std::log(row.gflops);
    cell.count++;
    cell.error = std::max(cell.error, row.point.error.value_or(0));
  }
  return sheet;
}

enum class Shown { speed, ratio, error };

std::string cell_text(const Cell& cell, const Cell& cublas, Shown shown, double peak) {
  if (cell.wrong) return "wrong";
  if (cell.count == 0 || (shown == Shown::ratio && cublas.count != cell.count)) return "-";
  if (shown == Shown::error) return format("%.1e", cell.error);
  const std::string mark = cell.noisy ? "*" : "";
  if (shown == Shown::ratio) return format("%.3f", cell.speed() / cublas.speed()) + mark;
  return format("%.*f", cell.speed() < 100 ? 2 : 0, cell.speed()) +
         (peak > 0 ? format(" (%.0f%%)", 100 * cell.speed() / peak) : "") + mark;
}

std::string table(Sheet& sheet, const std::string& title, Shown shown, double peak = 0) {
  std::string text = format("\n%s\n\n| %-11s |", title.c_str(), "kernel");
  std::string rule = "\n|-------------|";
  for (const std::string& column : sheet.columns) {
    text += format(" %14s |", column.c_str());
    rule += "---------------:|";
  }
  text += rule;
  for (const std::string& kernel : sheet.kernels) {
    text += format("\n| %-11s |", kernel.c_str());
    for (const std::string& column : sheet.columns) {
      text += format(" %14s |", cell_text(sheet.cells[{kernel, column}],
                                          sheet.cells[{"cublas", column}], shown, peak)
                                    .c_str());
    }
  }
  return text + "\n";
}

// The ratios that a mean hides: the worst size, and the worst run as long as the lab's sweep.
std::string extremes(const BenchRows& rows, const std::string& kernel, Window window) {
  constexpr int RUN = 41;
  std::map<int, double> own, cublas;
  for (const BenchRow& row : rows) {
    if (row.wrong || !window.holds(row)) continue;
    if (row.kernel == kernel) own[row.point.n] = row.gflops;
    if (row.kernel == "cublas") cublas[row.point.n] = row.gflops;
  }
  std::vector<double> logs, runs;
  double run = 0;
  for (int n = window.first; n <= window.last; n++) {
    if (own.count(n) == 0 || cublas.count(n) == 0) return "";
    logs.push_back(std::log(own[n] / cublas[n]));
    run += logs.back() - (logs.size() > RUN ? logs[logs.size() - RUN - 1] : 0);
    if (logs.size() >= RUN) runs.push_back(run);
  }
  const int least = std::min_element(logs.begin(), logs.end()) - logs.begin();
  std::string text = format("%s in %s: at least %.3f of cuBLAS's speed (at %d)", kernel.c_str(),
                            text_of(window).c_str(), std::exp(logs[least]), window.first + least);
  if (runs.size() > 1) {
    const int worst = std::min_element(runs.begin(), runs.end()) - runs.begin();
    text += format("; worst mean of %d sizes %.3f (%d:%d)", RUN, std::exp(runs[worst] / RUN),
                   window.first + worst, window.first + worst + RUN - 1);
  }
  return text + ".\n";
}

}  // namespace

std::string BenchRow::size() const {
  return is_square() ? std::to_string(m) : format("%dx%dx%d", m, point.n, k);
}

BenchRows parse_bench(const std::string& csv) {
  BenchRows rows;
  std::map<std::string, size_t> places;
  std::vector<std::string> names;
  for (const std::string& line : lines_of(replaced(csv, "\uFEFF", ""))) {
    if (trimmed(line, ", ").empty()) continue;
    const std::vector<std::string> values = split(printable(replaced(line, "\"", "")), ',');
    if (values[0] == "kernel") {
      names = values;
      continue;
    }
    std::map<std::string, std::string> field;
    for (size_t i = 0; i < std::min(names.size(), values.size()); i++) field[names[i]] = values[i];
    const auto number = [&](const char* name) { return std::strtod(field[name].c_str(), nullptr); };
    const auto side = [&](const char* name) {
      return static_cast<int>(whole_number(field[name]).value_or(0));
    };
    if (!is_one_of(field["status"], "ok noisy wrong") || side("n") < 1) return {};
    const Point point{side("n"), number("seconds"), number("spread"),
                      {},        number("error"),   field["status"] == "noisy"};
    const BenchRow row{field["kernel"], field["device"],  field["block"],
                       field["type"],   side("m"),        side("k"),
                       point,           number("gflops"), field["status"] == "wrong"};
    if (!row.wrong && !(point.seconds > 0 && row.gflops > 0)) continue;  // checked, and not timed
    const auto [place, is_new] =
        places.emplace(joined({row.kernel, row.block, row.type, row.size()}, ","), rows.size());
    if (is_new) rows.emplace_back();
    rows[place->second] = row;
  }
  return rows;
}

Window find_window(const BenchRows& rows) {
  std::set<int> sizes;
  for (const BenchRow& row : rows) {
    if (row.is_square() && !row.wrong) sizes.insert(row.point.n);
  }
  Window run, longest;
  int length = 0;
  int most = 0;
  for (const int n : sizes) {
    if (length == 0 || n - run.last > 8) {
      run.first = n;
      length = 0;
    }
    run.last = n;
    if (++length >= most) longest = run;
    most = std::max(most, length);
  }
  return longest;
}

std::string bench_tables(const BenchRows& rows, Window window, double peak) {
  Sheet sheet = sheet_of(rows, window);
  const std::string share =
      peak > 0 ? format(" (share of the FP32 units' limit, %.10g)", peak) : "";
  std::string text = table(sheet, "GFLOP/s" + share, Shown::speed, peak);
  if (std::count(sheet.kernels.begin(), sheet.kernels.end(), "cublas") > 0) {
    text += table(sheet, "Speed over cuBLAS's", Shown::ratio) + "\n" +
            extremes(rows, "tuned", window) + extremes(rows, "tensor", window);
  }
  text += table(sheet, "Largest relative error", Shown::error);
  if (std::any_of(rows.begin(), rows.end(), [](const BenchRow& row) { return row.point.noisy; })) {
    text += "\n* holds a time that stayed noisy, as when the card reaches its power limit.\n";
  }
  return text;
}
