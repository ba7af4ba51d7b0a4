#include "src/checking/small_case.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "src/checking/checking.h"
#include "src/checking/reporting.h"
#include "src/emulator/emulator.h"

namespace checking {

Shape small_case_of(const Shape& shape, const Tiling& tiling) {
  constexpr int LONGEST_PERIOD = 128;  // keeps the check to a few seconds
  constexpr int WIDEST_PADDING = 256;
  const int tile = std::lcm(std::lcm(tiling.rows, tiling.cols), std::lcm(tiling.depth, 4));
  const int period = std::min(2 * tile, std::max({LONGEST_PERIOD, tiling.rows, tiling.cols}));

  std::map<int, int> small{{shape.m, 0}, {shape.n, 0}, {shape.k, 0}};
  int smaller = 0;
  for (auto& entry : small) {
    int shrunk = std::min(entry.first, period + entry.first % period);
    while (shrunk <= smaller) shrunk += period;
    entry.second = smaller = shrunk;
  }
  const auto stride = [&](int cols, int whole) {
    const int padding = whole - cols;
    return small[cols] + std::min(padding, WIDEST_PADDING + padding % WIDEST_PADDING);
  };
  return {small[shape.m],
          small[shape.n],
          small[shape.k],
          stride(shape.k, shape.lda),
          stride(shape.n, shape.ldb),
          stride(shape.n, shape.ldc)};
}

Opinion emulators_opinion(const KernelCode& code, Type type, const Shape& shape) {
  const KernelCode traced = code.traced();
  if (!traced.takes(type)) return {false, ""};
  const Shape small = small_case_of(shape, code.tiling);
  Verdict verdict;
  try {
    verdict = check_on_emulator(traced, type, small);
  } catch (const emulator::NotEmulated&) {
    return {false, ""};
  }
  if (!verdict.right()) {
    return {true, "\nOn the emulator, at " + shape_text(small) + ":\n" + verdict.fault};
  }
  const std::string caveat = traced.caveat;
  return {false, "\nThe emulator finds no fault at " + shape_text(small) + "." +
                     (caveat.empty() ? "" : "\n" + caveat)};
}

}  // namespace checking
