// `make card-constants`: measures, one at a time, the rates and delays from which --explain
// predicts a kernel's time. They belong in src/explain/generations.cpp.
#include <cstdio>
#include <vector>

#include "experiments/experiment.h"

namespace {

constexpr int LANES = 32;
constexpr int THREADS = 1024;
constexpr int WARPS = THREADS / LANES;
constexpr int REPEATS = 4096;
constexpr int LINE_WORDS = 32;
constexpr int SECTOR_BYTES = 32;
constexpr std::size_t MIB = std::size_t{1} << 20;

__device__ void report_cycles(long long start, int events, float* cycles) {
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    *cycles = static_cast<float>(clock64() - start) / static_cast<float>(events);
  }
}

__global__ void do_nothing() {}

// Many sums that do not wait for each other. Gives cycles for each warp's multiply-add.
template <typename T>
__global__ void multiply_add(T factor, int repeats, float* cycles) {
  constexpr int SUMS = 16;
  T sums[SUMS];
  for (int i = 0; i < SUMS; ++i) sums[i] = static_cast<T>(threadIdx.x + i);
  const long long start = clock64();
#pragma unroll 16
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (T& sum : sums) sum = sum * sum + factor;
  }
  T total = 0;
  for (const T sum : sums) total += sum;
  if (total == static_cast<T>(12345)) *cycles = 0;
  report_cycles(start, repeats * SUMS * WARPS, cycles);
}

__global__ void meet_at_barriers(float* cycles) {
  const long long start = clock64();
#pragma unroll 16
  for (int i = 0; i < REPEATS; ++i) __syncthreads();
  report_cycles(start, REPEATS, cycles);
}

// Each load gives the next one's address, so nothing overlaps.
__global__ void chase_global(const int* zeros, int stride, int loads, float* cycles) {
  const long long start = clock64();
  int at = 0;
#pragma unroll 16
  for (int i = 0; i < loads; ++i) at += zeros[at] + stride;
  if (at < 0) *cycles = 0;
  report_cycles(start, loads, cycles);
}

// Each warp reads whole lines, past the L1 cache.
__global__ void stream(const int* zeros, unsigned lines, int loads, float* cycles) {
  const unsigned thread = blockIdx.x * THREADS + threadIdx.x;
  const unsigned lines_at_once = gridDim.x * THREADS / LINE_WORDS;
  const long long start = clock64();
  int sum = 0;
#pragma unroll 16
  for (int i = 0; i < loads; ++i) {
    const unsigned line = (thread / LINE_WORDS + i * lines_at_once) & (lines - 1);
    sum += __ldcg(&zeros[std::size_t{line} * LINE_WORDS + thread % LINE_WORDS]);
  }
  if (sum != 0) *cycles = 0;
  report_cycles(start, loads * THREADS * static_cast<int>(sizeof(int)) / SECTOR_BYTES, cycles);
}

// Every `apart`-th word is written, so 2 leaves each sector part-written.
__global__ void store_repeatedly(int* memory, int apart, float* cycles) {
  const long long start = clock64();
  volatile int* const own = &memory[(blockIdx.x * THREADS + threadIdx.x) * apart];
#pragma unroll 16
  for (int i = 0; i < REPEATS; ++i) *own = 0;
  const int bytes = THREADS * apart * static_cast<int>(sizeof(int));
  report_cycles(start, REPEATS * (bytes / SECTOR_BYTES), cycles);
}

float* result() {
  static auto* const cycles = new_zeros<float>(1);
  return cycles;
}

// The second run, which finds the caches warm.
template <typename Launch>
void print_cycles(const char* what, const Launch& launch) {
  launch();
  launch();
  std::printf("%-60s %8.3f cycles\n", what, value_at(result()));
}

void print_clock_and_launch() {
  constexpr int LONG_RUN = 16 * REPEATS;
  const double seconds = median_seconds(
      [] { multiply_add<<<multiprocessors(), THREADS>>>(0.5F, LONG_RUN, result()); }, 11);
  const double hertz = value_at(result()) * LONG_RUN * 16 * WARPS / seconds;
  std::printf("%-60s %8.3f GHz\n", "Clock, under load", hertz / 1e9);
  std::printf("%-60s %8.3f us\n", "An empty launch",
              1e6 * median_seconds([] { do_nothing<<<1, LANES>>>(); }, 101));
  constexpr int ROUNDS = 2000;
  std::printf("%-60s %8.3f cycles\n", "Starting a block, on each multiprocessor",
              hertz / ROUNDS *
                  median_seconds([] { do_nothing<<<ROUNDS * multiprocessors(), 256>>>(); }, 11));
}

void print_arithmetic() {
  print_cycles("A warp's multiply-add, float",
               [] { multiply_add<<<1, THREADS>>>(0.5F, REPEATS, result()); });
  print_cycles("A warp's multiply-add, double",
               [] { multiply_add<<<1, THREADS>>>(0.5, REPEATS, result()); });
  print_cycles("A warp's multiply-add, int",
               [] { multiply_add<<<1, THREADS>>>(3U, REPEATS, result()); });
  print_cycles("A barrier of 32 warps", [] { meet_at_barriers<<<1, THREADS>>>(result()); });
}

void print_memory() {
  int* const zeros = new_zeros<int>(512 * MIB / sizeof(int));
  const auto lines_in = [](std::size_t bytes) { return bytes / sizeof(int) / LINE_WORDS; };
  const auto chase = [&](const char* what, int stride, std::size_t loads) {
    print_cycles(what, [&] { chase_global<<<1, 1>>>(zeros, stride, loads, result()); });
  };
  chase("Waiting for L2", LINE_WORDS, lines_in(4 * MIB));
  chase("Waiting for main memory", LINE_WORDS, lines_in(128 * MIB));

  const auto read = [&](const char* what, int blocks) {
    print_cycles(what,
                 [&] { stream<<<blocks, THREADS>>>(zeros, lines_in(8 * MIB), REPEATS, result()); });
  };
  const int all = multiprocessors();
  read("A sector from L2, one multiprocessor", 1);
  read("A sector from L2, on each of all", all);

  const auto store = [&](const char* what, int blocks, int apart) {
    print_cycles(what, [&] { store_repeatedly<<<blocks, THREADS>>>(zeros, apart, result()); });
  };
  store("A sector stored, one multiprocessor", 1, 1);
  store("A sector stored, on each of all", all, 1);
  store("Part of a sector stored, one multiprocessor", 1, 2);
  store("Part of a sector stored, on each of all", all, 2);
}

}  // namespace

int main() {
  print_card();
  print_clock_and_launch();
  print_arithmetic();
  print_memory();
}
