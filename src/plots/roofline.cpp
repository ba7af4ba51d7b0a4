// The roofline: each kernel's speed against its arithmetic intensity, under the card's limits.
// The bytes are those that its warps ask of global memory, whether or not a cache has them.

#include <algorithm>
#include <cstdlib>

#include "kernels/common/largest_tiles.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/explain/explainer.h"
#include "src/plots/bench.h"
#include "src/product/blocks.h"
#include "src/product/sizes.h"

namespace plots {
namespace {

// Below this, the fast rungs take smaller tiles than their largest.
constexpr int LARGE_SIZE = 2048;

// Each step of k loads rows + cols floats, for a multiply and an add on each element of the tile.
double intensity_of_tile(int rows, int cols) {
  return 2.0 * rows * cols / (sizeof(float) * (rows + cols));
}

// FLOP for each byte. It is unknown for the library, whose kernels are closed.
std::optional<double> intensity_of(const data::Series& series, int n) {
  if (series.kernel() == "tuned" && n >= LARGE_SIZE) {
    return intensity_of_tile(tuned::LARGEST_ROWS, tuned::LARGEST_COLS);
  }
  if (series.kernel() == "tensor" && n >= LARGE_SIZE) {
    return intensity_of_tile(tensor::TILE_ROWS, tensor::LARGEST_COLS);
  }
  const Kernel* kernel = find_kernel(series.kernel());
  if (kernel == nullptr || kernel->traced == nullptr) return {};
  const int block = series.block() == data::AUTO_BLOCK ? block_sizes().back() : series.block();
  if (kernel->traced(block).function<float>() == nullptr) return {};
  try {
    const Shape shape = parse_sizes({std::to_string(n)}, series.pad()).front();
    const explain::Traffic traffic = explain::Explainer(*kernel, block, Type::float32)
                                         .explain(shape, explain::Detail::counts)
                                         .traffic;
    const double sectors = traffic.global_loads.sectors + traffic.global_stores.sectors;
    return 2.0 * n * n * n / (sectors * explain::SECTOR_BYTES);
  } catch (const RunError&) {
    return {};  // A student's kernel may use what the emulator lacks.
  }
}

// A large size if there is one: the largest of those with the fewest noisy times. 0 if there is
// none.
int size_to_show(const BenchRows& rows) {
  std::map<int, int> noisy;
  for (const BenchRow& row : rows) {
    if (row.is_square() && !row.wrong && row.type == "float") noisy[row.m] += row.point.noisy;
  }
  int best = 0;
  for (const auto& [n, count] : noisy) {
    if (best < LARGE_SIZE || count <= noisy.at(best)) best = n;
  }
  return best;
}

}  // namespace

Picture roofline_picture(const BenchRows& rows, data::Header run) {
  const auto number = [&](const char* key) {
    const double value = std::strtod(run[key].c_str(), nullptr);
    return value > 0 && value < 1e9 ? value : 0;
  };
  const double peak = number("peak_gflops");
  const double memory = number("memory_gb_per_second");
  // No L1 cache gives more than one line in a cycle, and some give half.
  const double cache = explain::LINE_BYTES * number("multiprocessors") * number("clock_mhz") / 1e3;

  const int n = size_to_show(rows);
  std::vector<data::Series> all = series_of(rows, {n, n}, true);
  if (all.empty() || std::min({peak, memory, cache}) == 0) return {};

  Picture picture;
  picture.name = picture.kind = picture.view = "roofline";
  picture.heading = format("Roofline at size %d: %s", n, all[0].device.c_str());
  picture.remark =
      "The lines are the card's limits. A kernel above main memory's slope is served by caches.";
  picture.footnote = "Bytes are counted as by --explain; for Tuned and Tensor, from their tiles.";
  picture.numbers = {{"peak", peak}, {"memory", memory}, {"cache", cache}};
  for (data::Series& series : all) {
    series.header["pad"] = run["pad"];
    const std::optional<double> intensity = intensity_of(series, n);
    if (!intensity || series.points[0].noisy) continue;
    picture.curves.push_back(curve_of(series, Quantity::gflops));
    picture.curves.back().marks[0].x = *intensity;
    if (series.kernel() == "tensor") picture.footnote += " Tensor cores have a higher limit.";
  }
  std::reverse(picture.curves.begin(),
               picture.curves.end());  // the key then has the fastest on top
  for (const BenchRow& row : yardstick_of(rows)) {
    if (row.is_square() && row.m == n && !row.point.noisy)
      picture.numbers["level"] = row.point.gflops();
  }
  return picture;
}

}  // namespace plots
