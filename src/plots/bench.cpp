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
  std::map<int, double> steady;  // GFLOP/s by size
  double error = 0;
  bool noisy = false;  // some points are, and are left out
  bool wrong = false;

  // The geometric mean of its speed, or of its speed over another's. 0 if no size is steady.
  double mean(const Cell* other) const {
    double log_sum = 0;
    int count = 0;
    for (const auto& [n, gflops] : steady) {
      if (other != nullptr && other->steady.count(n) == 0) continue;
      log_sum += std::log(other != nullptr ? gflops / other->steady.at(n) : gflops);
      count++;
    }
    return count > 0 ? std::exp(log_sum / count) : 0;
  }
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

// The name under which the library's best times stand beside the kernels'. No kernel can have it.
constexpr const char* YARDSTICK = "(yardstick)";

BenchRows with_yardstick(BenchRows rows) {
  for (BenchRow row : yardstick_of(rows)) {
    row.kernel = YARDSTICK;
    rows.push_back(row);
  }
  return rows;
}

Sheet sheet_of(const BenchRows& rows, Window window) {
  Sheet sheet;
  for (const BenchRow& row : rows) {
    if (!row.is_square()) continue;
    const std::string column = window.holds(row) ? text_of(window) : row.size();
    if (row.kernel != YARDSTICK) add_once(sheet.kernels, row.kernel);
    add_once(sheet.columns, column);
    Cell& cell = sheet.cells[{row.kernel, column}];
    cell.wrong |= row.wrong;
    if (row.wrong) continue;
    cell.noisy |= row.point.noisy;
    if (!row.point.noisy) cell.steady[row.point.n] = row.gflops;
    cell.error = std::max(cell.error, row.point.error.value_or(0));
  }
  return sheet;
}

enum class Shown { speed, ratio, error };

std::string cell_text(const Cell& cell, const Cell& cublas, Shown shown, double peak) {
  if (cell.wrong) return "wrong";
  if ((cell.steady.empty() && !cell.noisy) || (shown == Shown::ratio && cublas.wrong)) return "-";
  if (shown == Shown::error) return format("%.1e", cell.error);
  const Cell* other = shown == Shown::ratio ? &cublas : nullptr;
  const double mean = cell.mean(other);
  const std::string mark = cell.noisy || (other != nullptr && other->noisy) ? "*" : "";
  if (mean == 0) return "-" + mark;
  if (shown == Shown::ratio) return format("%.3f", mean) + mark;
  return format("%.*f", mean < 100 ? 2 : 0, mean) +
         (peak > 0 ? format(" (%.0f%%)", 100 * mean / peak) : "") + mark;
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
                                          sheet.cells[{YARDSTICK, column}], shown, peak)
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
    if (row.wrong || row.point.noisy || !window.holds(row)) continue;
    if (row.kernel == kernel) own[row.point.n] = row.gflops;
    if (row.kernel == YARDSTICK) cublas[row.point.n] = row.gflops;
  }
  std::vector<int> sizes;
  std::vector<double> logs, runs;
  double run = 0;
  for (const auto& [n, gflops] : own) {
    if (cublas.count(n) == 0) continue;
    sizes.push_back(n);
    logs.push_back(std::log(gflops / cublas[n]));
    run += logs.back() - (logs.size() > RUN ? logs[logs.size() - RUN - 1] : 0);
    if (logs.size() >= RUN) runs.push_back(run);
  }
  if (logs.empty()) return "";
  const int least = std::min_element(logs.begin(), logs.end()) - logs.begin();
  std::string text = format("%s in %s: at least %.3f of cuBLAS's speed (at %d)", kernel.c_str(),
                            text_of(window).c_str(), std::exp(logs[least]), sizes[least]);
  if (runs.size() > 1 && window.step == 1) {
    const int worst = std::min_element(runs.begin(), runs.end()) - runs.begin();
    text += format("; worst mean of %d sizes %.3f (%d:%d)", RUN, std::exp(runs[worst] / RUN),
                   sizes[worst], sizes[worst + RUN - 1]);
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

bool is_steady(const BenchRow* row) { return row != nullptr && !row->wrong && !row->point.noisy; }

std::string shapes_table(const BenchRows& rows) {
  std::vector<std::string> kernels, shapes;
  std::map<std::pair<std::string, std::string>, const BenchRow*> found;
  for (const BenchRow& row : rows) {
    if (row.is_square()) continue;
    if (row.kernel != YARDSTICK) add_once(kernels, row.kernel);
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
    const BenchRow* cublas = found[{YARDSTICK, shape}];
    for (const std::string& kernel : kernels) {
      const BenchRow* row = found[{kernel, shape}];
      std::string cell = row == nullptr ? "-"
                         : row->wrong   ? "wrong"
                                        : format("%.1f", 1e6 * row->point.seconds);
      if (is_steady(row) && is_steady(cublas) && !is_library(kernel)) {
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
  if (std::any_of(sheet.kernels.begin(), sheet.kernels.end(), is_library)) {
    text += table(sheet, "Speed over cuBLAS's", Shown::ratio) + "\n" +
            extremes(rows, "tuned", window) + extremes(rows, "tensor", window);
  }
  return text + table(sheet, "Largest relative error", Shown::error);
}

// The generator's numbers are the same everywhere, unlike those of a distribution.
unsigned long_side(std::mt19937& random) { return 2000 + random() % 18001; }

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

bool is_library(const std::string& kernel) { return is_one_of(kernel, "cublas cublaslt"); }

BenchRows yardstick_of(const BenchRows& rows) {
  BenchRows best;
  std::map<std::string, size_t> places;
  for (const BenchRow& row : rows) {
    if (!is_library(row.kernel) || row.wrong) continue;
    const auto [place, is_new] = places.emplace(row.size(), best.size());
    if (is_new) best.push_back(row);
    BenchRow& quickest = best[place->second];
    const bool noisy = quickest.point.noisy || row.point.noisy;  // either may then be the quicker
    if (row.point.seconds < quickest.point.seconds) quickest = row;
    quickest.point.noisy = noisy;
  }
  return best;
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
  const BenchRows all = with_yardstick(rows);
  std::string text = square_tables(all, window, peak) + shapes_table(all);
  const auto is_cublaslt = [](const BenchRow& row) { return row.kernel == "cublaslt"; };
  if (std::any_of(rows.begin(), rows.end(), is_cublaslt)) {
    text += "\nAt each size, cuBLAS's speed is that of cublas or cublaslt, whichever was faster.\n";
  }
  if (std::any_of(rows.begin(), rows.end(), [](const BenchRow& row) { return row.point.noisy; })) {
    text += "\n* A time stayed noisy, as at the card's power limit, and is in no mean or ratio.\n";
  }
  return text;
}

std::vector<std::string> seeded_shapes(int count, unsigned seed) {
  std::mt19937 random(seed);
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
      sides.push_back(std::to_string((short_sides & bit) != 0 ? short_side() : long_side(random)));
    shapes.push_back(joined(sides, "x"));
  }
  return shapes;
}

std::vector<std::string> seeded_vectors(int count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::string> shapes;
  for (int i = 0; i < count; i++) {
    const unsigned length = long_side(random);
    const unsigned k = long_side(random);
    shapes.insert(shapes.end(), {format("%ux1x%u", length, k), format("1x%ux%u", length, k)});
  }
  return shapes;
}

}  // namespace plots
