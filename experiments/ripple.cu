// `make ripple`: why does the global kernel's time ripple with n?
// A sweep changes four things at once. This changes one at a time, at a fixed 1600 x 1600 grid.
#include <algorithm>
#include <array>
#include <cstdio>

#include "matmul.cu"
#include "src/gpu/experiment.h"

namespace {

constexpr int BLOCK = 32;
constexpr int SIZE = 1600;
constexpr int SECTOR = 8;  // floats
constexpr int SAMPLES = 15;

float* new_matrix() { return new_zeros<float>(std::size_t{SIZE + SECTOR} * (SIZE + SECTOR)); }

struct Layout {
  int k = SIZE, lda = SIZE, ldb = SIZE;
  int a_offset = 0;  // where A starts, in floats past the start of a sector
};

// The median, scaled to k = SIZE.
double milliseconds(const Layout& layout) {
  static const float* const a = new_matrix();
  static const float* const b = new_matrix();
  static float* const c = new_matrix();
  std::array<cudaEvent_t, SAMPLES + 1> events{};
  for (cudaEvent_t& event : events) check(cudaEventCreate(&event));
  for (cudaEvent_t event : events) {
    multiply_global<float, BLOCK><<<dim3(SIZE / BLOCK, SIZE / BLOCK), dim3(BLOCK, BLOCK)>>>(
        a + layout.a_offset, b, c, SIZE, SIZE, layout.k, layout.lda, layout.ldb, SIZE);
    check(cudaGetLastError());
    check(cudaEventRecord(event));
  }
  check(cudaDeviceSynchronize());
  std::array<float, SAMPLES> times{};
  for (int i = 0; i < SAMPLES; ++i)
    check(cudaEventElapsedTime(&times[i], events[i], events[i + 1]));
  for (cudaEvent_t event : events) check(cudaEventDestroy(event));
  std::sort(times.begin(), times.end());
  return 1.0 * times[SAMPLES / 2] * SIZE / layout.k;
}

template <typename Value>
std::array<double, SECTOR> print_row(const char* name, Value value_at) {
  std::array<double, SECTOR> row{};
  for (int d = 0; d < SECTOR; ++d) row[d] = value_at(d);
  std::printf("%-34s", name);
  for (const double value : row) std::printf(" %6.3f", value);
  std::printf("\n");
  return row;
}

void run_experiment() {
  std::printf("Block %-2d, milliseconds at d =     ", BLOCK);
  for (int d = 0; d < SECTOR; ++d) std::printf(" %6d", d);
  std::printf("\n");
  print_row("k, lda and ldb = 1600 + d", [&](int d) {
    return milliseconds({SIZE + d, SIZE + d, SIZE + d});
  });
  print_row("only k = 1592 + d", [&](int d) { return milliseconds({SIZE - SECTOR + d}); });
  print_row("only ldb = 1600 + d", [&](int d) { return milliseconds({SIZE, SIZE, SIZE + d}); });
  print_row("only lda = 1600 + d", [&](int d) { return milliseconds({SIZE, SIZE + d}); });
  const auto by_offset = print_row("every row of A starts d floats in", [&](int d) {
    return milliseconds({SIZE, SIZE, SIZE, d});
  });

  // With lda = 1600 + d, row r starts r * d floats into a sector.
  print_row("only lda, foretold from that row", [&](int d) {
    double sum = 0;
    for (int row = 0; row < SECTOR; ++row) sum += by_offset[row * d % SECTOR];
    return sum / SECTOR;
  });
}

}  // namespace

int main() {
  print_card();
  run_experiment();
}
