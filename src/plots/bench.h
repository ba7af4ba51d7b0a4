// The benchmark's CSV, as tables and as pictures.
#pragma once

#include "src/plots/picture.h"

namespace plots {

struct BenchRow {
  std::string kernel, device, block, type;
  int m = 0;
  int k = 0;
  data::Point point;
  double gflops = 0;
  bool wrong = false;

  bool is_square() const { return m == point.n && k == point.n; }
  std::string size() const;  // 1600 or 64x1x512
};

using BenchRows = std::vector<BenchRow>;

struct Window {
  int first = 0;
  int last = 0;
  int step = 1;

  bool holds(const BenchRow& row) const {
    return row.is_square() && row.point.n >= first && row.point.n <= last &&
           (row.point.n - first) % step == 0;
  }
};

// What the executables print with --csv, of one run or several. Of two rows for one point, the
// later stands. Gives no rows for any other text.
BenchRows parse_bench(const std::string& csv);

// Whether that kernel is one of NVIDIA's: cublas or cublaslt.
bool is_library(const std::string& kernel);

// What every ratio is against: for each size, the library's quickest row that was right.
BenchRows yardstick_of(const BenchRows& rows);

// The longest run of square sizes at most 8 apart; with no such run, the largest size.
Window find_window(const BenchRows& rows);

// Markdown, with a row for each kernel. The window's sizes share a column: their geometric mean.
// Shapes that are not square have a table of their own, with a row each.
// `peak` is the limit of the FP32 units in GFLOP/s, or 0.
std::string bench_tables(const BenchRows& rows, Window window, double peak);

// The square products inside the window, or those outside it, in the ladder's order.
std::vector<data::Series> series_of(const BenchRows& rows, Window window, bool inside);

Pictures ladder_pictures(const BenchRows& rows, double peak);

// Each kernel's speed at one large square size, against its FLOP for each byte of global memory.
// `run` is what --describe printed, and any `pad`. The picture has no curves unless the rows are of
// float, on a GPU whose limits that gives.
Picture roofline_picture(const BenchRows& rows, data::Header run);

// The window's curves alone, on a linear axis, for a close look beside cuBLAS.
Picture window_picture(const BenchRows& rows, Window window, const std::string& name);

// As MxNxK: one or two sides are from 1 to 256, and the rest from 2000 to 20000.
std::vector<std::string> seeded_shapes(int count, unsigned seed);

// That many matrices times a vector, each followed by its mirror, with sides from 2000 to 20000.
std::vector<std::string> seeded_vectors(int count, unsigned seed);

}  // namespace plots
