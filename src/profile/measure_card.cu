// `make card-constants`: measures, one at a time, the rates and delays from which a kernel's time
// is predicted, and keeps them in the folder cards.
#include <algorithm>
#include <cstdio>
#include <tuple>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/gpu/experiment.h"
#include "src/profile/card_file.h"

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

// Each lane reads `apart` words from its neighbour, which is a bank conflict of as many ways.
__global__ void load_shared(int apart, float* cycles) {
  __shared__ int words[LANES * LANES];
  words[threadIdx.x] = 0;
  __syncthreads();
  const volatile int* const own = &words[threadIdx.x % LANES * apart];
  const long long start = clock64();
  int sum = 0;
#pragma unroll 16
  for (int i = 0; i < REPEATS; ++i) sum += *own;
  if (sum != 0) *cycles = 0;
  report_cycles(start, REPEATS * WARPS * apart, cycles);
}

// Each load gives the next one's address, so nothing overlaps.
__global__ void chase_global(const int* zeros, int stride, int loads, float* cycles) {
  const long long start = clock64();
  int at = 0;
#pragma unroll 16
  for (int i = 0; i < loads; ++i) at += __ldcg(&zeros[at]) + stride;
  if (at < 0) *cycles = 0;
  report_cycles(start, loads, cycles);
}

// Each warp reads whole lines, past the L1 cache.
__global__ void stream(int* zeros, unsigned lines, int accesses) {
  const unsigned first = (blockIdx.x * accesses * THREADS + threadIdx.x) / LINE_WORDS;
  int sum = 0;
#pragma unroll 16
  for (int i = 0; i < accesses; ++i) {
    const unsigned line = (first + i * WARPS) & (lines - 1);
    sum += __ldcg(&zeros[std::size_t{line} * LINE_WORDS + threadIdx.x % LINE_WORDS]);
  }
  if (sum != 0) *zeros = 0;
}

// Every `apart`-th word is written, so 2 leaves each sector part-written.
__global__ void store_repeatedly(int* memory, unsigned words, int apart, int accesses) {
  volatile int* const own = &memory[(blockIdx.x * THREADS + threadIdx.x) * apart & (words - 1)];
#pragma unroll 16
  for (int i = 0; i < accesses; ++i) *own = 0;
}

float* result() {
  static auto* const cycles = new_zeros<float>(1);
  return cycles;
}

// Of the second run, which finds the caches warm.
template <typename Launch>
double cycles_of(const Launch& launch) {
  launch();
  launch();
  return value_at(result());
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

void measure_clock_and_launch(profile::Speeds& speeds) {
  constexpr int LONG_RUN = 16 * REPEATS;
  const double seconds = median_seconds(
      [] { multiply_add<<<multiprocessors(), THREADS>>>(0.5F, LONG_RUN, result()); }, 31);
  const double hertz = value_at(result()) * LONG_RUN * 16 * WARPS / seconds;
  speeds.megahertz = hertz / 1e6;
  speeds.launch_microseconds = 1e6 * median_seconds([] { do_nothing<<<1, LANES>>>(); }, 101);
  constexpr int ROUNDS = 2000;
  speeds.block_start =
      hertz / ROUNDS *
      median_seconds([] { do_nothing<<<ROUNDS * multiprocessors(), 256>>>(); }, 11);
}

void measure_multiprocessor(profile::Speeds& speeds) {
  const auto multiply_add_of = [](auto factor) {
    return cycles_of([&] { multiply_add<<<1, THREADS>>>(factor, REPEATS, result()); });
  };
  speeds.float_multiply_add = multiply_add_of(0.5F);
  speeds.double_multiply_add = multiply_add_of(0.5);
  speeds.int_multiply_add = multiply_add_of(3U);
  speeds.barrier = cycles_of([] { meet_at_barriers<<<1, THREADS>>>(result()); });
  speeds.request = cycles_of([] { load_shared<<<1, THREADS>>>(1, result()); });
  speeds.bank_pass = cycles_of([] { load_shared<<<1, THREADS>>>(16, result()); });
}

// What a sector costs one multiprocessor alone, and when all are busy. L2 serves some of them
// better than others, so the second is timed over many short blocks, which go where there is room.
template <typename Launch>
std::pair<double, double> sector_cycles(const Launch& launch, int apart,
                                        const profile::Speeds& speeds) {
  constexpr int ACCESSES = 4 * REPEATS, ROUNDS = 64;
  const auto cycles = [&](int blocks, int accesses) {
    const double microseconds = 1e6 * median_seconds([&] { launch(blocks, accesses); }, 7);
    const double sectors = 1.0 * ACCESSES * THREADS * apart * sizeof(int) / SECTOR_BYTES;
    return (microseconds - speeds.launch_microseconds) * speeds.megahertz / sectors;
  };
  return {cycles(1, ACCESSES), cycles(ROUNDS * speeds.multiprocessors, ACCESSES / ROUNDS)};
}

void measure_memory(profile::Speeds& speeds) {
  const std::size_t l2_bytes = attribute(cudaDevAttrL2CacheSize);
  speeds.l2_mib = static_cast<double>(l2_bytes) / MIB;
  speeds.memory_gb_per_second =
      2e-6 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  std::size_t within_l2 = 8 * MIB;  // a power of two
  while (within_l2 > l2_bytes / 2) within_l2 /= 2;
  const std::size_t beyond_l2 = std::max(32 * MIB, 5 * l2_bytes / 2);
  int* const zeros = new_zeros<int>(beyond_l2 / sizeof(int));
  const auto lines_in = [](std::size_t bytes) { return bytes / sizeof(int) / LINE_WORDS; };

  const auto chase = [&](std::size_t bytes) {
    return cycles_of([&] { chase_global<<<1, 1>>>(zeros, LINE_WORDS, lines_in(bytes), result()); });
  };
  speeds.l2_wait = chase(within_l2 / 2);
  speeds.main_memory_wait = chase(beyond_l2);

  const auto load = [&](int blocks, int accesses) {
    stream<<<blocks, THREADS>>>(zeros, lines_in(within_l2), accesses);
  };
  const auto store = [&](int apart) {
    return [&, apart](int blocks, int accesses) {
      store_repeatedly<<<blocks, THREADS>>>(zeros, within_l2 / sizeof(int), apart, accesses);
    };
  };
  std::tie(speeds.load_alone, speeds.load_together) = sector_cycles(load, 1, speeds);
  std::tie(speeds.store_alone, speeds.store_together) = sector_cycles(store(1), 1, speeds);
  std::tie(speeds.part_store_alone, speeds.part_store_together) =
      sector_cycles(store(2), 2, speeds);
}

profile::Target measured_card() {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, 0));
  const int capability = 10 * card.major + card.minor;
  profile::Speeds speeds{};
  speeds.multiprocessors = card.multiProcessorCount;
  // CUDA does not tell L1's size. It is about 32 KiB more than shared memory can take.
  const bool has_l1 = profile::nearest_generation(capability).l1_caches_global_loads;
  const std::size_t l1_kib = (card.sharedMemPerMultiprocessor / 32768 + 1) * 32;
  speeds.l1_kib = has_l1 ? static_cast<double>(l1_kib) : 0;
  measure_clock_and_launch(speeds);
  measure_multiprocessor(speeds);
  measure_memory(speeds);
  return {card.name, card.multiProcessorCount, capability,
          profile::Capacity{card.maxThreadsPerMultiProcessor, card.maxBlocksPerMultiProcessor,
                            card.regsPerMultiprocessor,
                            static_cast<int>(card.sharedMemPerMultiprocessor)},
          speeds};
}

}  // namespace

int main() {
  return exit_status_of([] {
    const profile::Target card = measured_card();
    const std::string text = profile::card_file_text(card);
    const std::string path =
        profile::CARDS_FOLDER + ("/" + file_name_of(card.name)) + profile::CARD_ENDING;
    std::fputs(text.c_str(), stdout);
    profile::parse_card_file(text, "the measurement");
    make_folder(profile::CARDS_FOLDER);
    put_file(path, text);
    std::printf("Wrote %s. --explain and the profiles use it from now on.\n", path.c_str());
    return 0;
  });
}
