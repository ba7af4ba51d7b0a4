#include "src/plots/bench.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "src/common/format.h"
#include "src/common/text.h"

namespace plots {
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

std::string text_of(Window window) {
  return format("%d:%d", window.first, window.last) +
         (window.step > 1 ? format(":%d", window.step) : "");
}

Sheet sheet_of(const BenchRows& rows, Window window) {
  Sheet sheet;
  for (const BenchRow& row : rows) {
    if (!row.is_square()) continue;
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
  for (int n = window.first; n <= window.last; n += window.step) {
    if (own.count(n) == 0 || cublas.count(n) == 0) return "";
    logs.push_back(std::log(own[n] / cublas[n]));
    run += logs.back() - (logs.size() > RUN ? logs[logs.size() - RUN - 1] : 0);
    if (logs.size() >= RUN) runs.push_back(run);
  }
  const int least = std::min_element(logs.begin(), logs.end()) - logs.begin();
  std::string text =
      format("%s in %s: at least %.3f of cuBLAS's speed (at %d)", kernel.c_str(),
             text_of(window).c_str(), std::exp(logs[least]), window.first + least * window.step);
  if (runs.size() > 1 && window.step == 1) {
    const int worst = std::min_element(runs.begin(), runs.end()) - runs.begin();
    text += format("; worst mean of %d sizes %.3f (%d:%d)", RUN, std::exp(runs[worst] / RUN),
                   window.first + worst, window.first + worst + RUN - 1);
  }
  return text + ".\n";
}

// Of one kernel over all the shapes: their geometric mean, and the worst.
std::string ratios_summary(const std::string& kernel,
                           const std::multimap<double, std::string>& ratios) {
  double log_sum = 0;
  for (const auto& [ratio, shape] : ratios) log_sum += std::log(ratio);
  return format(
      "%s over %zu shapes: %.3f of cuBLAS's speed as the geometric mean, and at least %.3f (at "
      "%s).\n",
      kernel.c_str(), ratios.size(), std::exp(log_sum / ratios.size()), ratios.begin()->first,
      ratios.begin()->second.c_str());
}

std::string shapes_table(const BenchRows& rows) {
  std::vector<std::string> kernels, shapes;
  std::map<std::pair<std::string, std::string>, const BenchRow*> found;
  for (const BenchRow& row : rows) {
    if (row.is_square()) continue;
    add_once(kernels, row.kernel);
    add_once(shapes, row.size());
    found[{row.kernel, row.size()}] = &row;
  }
  if (shapes.empty()) return "";
  std::string text = format("\nMicroseconds (and speed over cuBLAS's)\n\n| %-17s |", "MxNxK");
  std::string rule = "\n|-------------------|";
  for (const std::string& kernel : kernels) {
    text += format(" %17s |", kernel.c_str());
    rule += "------------------:|";
  }
  text += rule;
  std::map<std::string, std::multimap<double, std::string>> ratios;
  for (const std::string& shape : shapes) {
    text += format("\n| %-17s |", shape.c_str());
    const BenchRow* cublas = found[{"cublas", shape}];
    for (const std::string& kernel : kernels) {
      const BenchRow* row = found[{kernel, shape}];
      std::string cell = row == nullptr ? "-"
                         : row->wrong   ? "wrong"
                                        : format("%.1f", 1e6 * row->point.seconds);
      if (row != nullptr && !row->wrong && cublas != nullptr && !cublas->wrong && row != cublas) {
        const double ratio = cublas->point.seconds / row->point.seconds;
        ratios[kernel].emplace(ratio, shape);
        cell += format(" (%.3f)", ratio);
      }
      text += format(" %17s |", (cell + (row != nullptr && row->point.noisy ? "*" : "")).c_str());
    }
  }
  text += ratios.empty() ? "\n" : "\n\n";
  for (const auto& [kernel, its_ratios] : ratios) text += ratios_summary(kernel, its_ratios);
  return text;
}

std::string square_tables(const BenchRows& rows, Window window, double peak) {
  Sheet sheet = sheet_of(rows, window);
  if (sheet.columns.empty()) return "";
  const std::string share =
      peak > 0 ? format(" (share of the FP32 units' limit, %.10g)", peak) : "";
  std::string text = table(sheet, "GFLOP/s" + share, Shown::speed, peak);
  if (std::count(sheet.kernels.begin(), sheet.kernels.end(), "cublas") > 0) {
    text += table(sheet, "Speed over cuBLAS's", Shown::ratio) + "\n" +
            extremes(rows, "tuned", window) + extremes(rows, "tensor", window);
  }
  return text + table(sheet, "Largest relative error", Shown::error);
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
    const data::Point point{side("n"), number("seconds"), number("spread"),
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
  std::string text = square_tables(rows, window, peak) + shapes_table(rows);
  if (std::any_of(rows.begin(), rows.end(), [](const BenchRow& row) { return row.point.noisy; })) {
    text += "\n* holds a time that stayed noisy, as when the card reaches its power limit.\n";
  }
  return text;
}

std::vector<std::string> seeded_shapes(int count, unsigned seed) {
  std::mt19937 random(seed);  // its numbers are the same everywhere, unlike a distribution's
  const auto long_side = [&] { return 2000 + random() % 18001; };
  // Drawn evenly, a short side would seldom be 1 or 2. So half of them are drawn under a smaller
  // limit.
  const auto short_side = [&] {
    const unsigned limit = random() % 2 == 0 ? 256 : 1U << random() % 8;
    return 1 + random() % limit;
  };
  std::vector<std::string> shapes;
  for (int i = 0; i < count; i++) {
    const int short_sides = i % 6 + 1;  // a bit for each of M, N and K
    std::vector<std::string> sides;
    for (const int bit : {1, 2, 4})
      sides.push_back(std::to_string((short_sides & bit) != 0 ? short_side() : long_side()));
    shapes.push_back(joined(sides, "x"));
  }
  return shapes;
}

}  // namespace plots
