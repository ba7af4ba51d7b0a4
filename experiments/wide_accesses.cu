// `make wide-accesses`: how many passes a warp's access of 4, 8 or 16 bytes a lane really takes.
// It times many patterns of addresses and prints CSV, against which the tests hold the rule in
// src/profile/request_cost.cpp.
#include <array>
#include <cstdio>
#include <random>
#include <vector>

#include "src/gpu/experiment.h"

namespace {

constexpr int LANES = 32;
constexpr int WARPS = 32;
constexpr int REPEATS = 256;
constexpr int BYTES = 16384;
constexpr int IDLE = -1;

enum class Access { shared_load, shared_store, global_load };

// Which element each lane touches.
struct Pattern {
  int elements[LANES];
};

// `zero` keeps the compiler from seeing that the accesses repeat.
template <typename Element, Access ACCESS>
__global__ void time_access(Pattern pattern, const Element* global, int zero, float* cycles) {
  __shared__ Element shared[BYTES / sizeof(Element)];
  const int element = pattern.elements[threadIdx.x % LANES];
  Element value = global[max(element, 0)];
  int bits = 0;
  __syncthreads();
  const long long start = clock64();
  if (element != IDLE) {
#pragma unroll 8
    for (int i = 0, at = element; i < REPEATS; ++i, at += zero) {
      if (ACCESS == Access::shared_store) shared[at] = value;
      if (ACCESS == Access::shared_load) value = shared[at];
      if (ACCESS == Access::global_load) value = global[at];
      for (const int word : value.words) bits ^= word;
    }
  }
  if (bits == zero + 12345) shared[0] = value;  // all but never, yet the loads must be waited for
  __syncthreads();
  const long long elapsed = clock64() - start;
  if (zero != 0) *cycles = static_cast<float>(shared[threadIdx.x].words[0]);
  if (threadIdx.x == 0) *cycles = static_cast<float>(elapsed) / (REPEATS * WARPS);
}

template <int WIDTH>
struct alignas(WIDTH) Words {
  int words[WIDTH / 4];
};

template <typename Choose>
Pattern pattern_of(const Choose& element_of_lane) {
  Pattern pattern{};
  for (int lane = 0; lane < LANES; ++lane) pattern.elements[lane] = element_of_lane(lane);
  return pattern;
}

// Runs of lanes that share an element, cycles of lanes, strides, and some patterns at random.
std::vector<Pattern> patterns() {
  std::vector<Pattern> all;
  for (const int stride : {1, 2, 8, 9, 32}) {
    for (const int run : {1, 2, 4, 8, 16, 32}) {
      all.push_back(pattern_of([&](int lane) { return lane / run * stride; }));
    }
    for (const int cycle : {2, 4, 8, 16}) {
      all.push_back(pattern_of([&](int lane) { return lane % cycle * stride; }));
    }
  }
  for (const int active : {1, 2, 3, 8, 9, 16, 17, 24}) {
    all.push_back(pattern_of([&](int lane) { return lane < active ? lane : IDLE; }));
    all.push_back(pattern_of([&](int lane) { return lane < active ? 0 : IDLE; }));
  }
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the output must repeat
  for (const int ignored_bits : {0, 1, 2, 3, 4, 8, 16, 5, 6}) {
    for (const int range : {2, 8, 64}) {
      const Pattern drawn = pattern_of([&](int) { return static_cast<int>(random() % range); });
      all.push_back(pattern_of([&](int lane) { return drawn.elements[lane & ~ignored_bits]; }));
    }
  }
  all.push_back(
      pattern_of([](int lane) { return lane < 16 ? lane / 2 : lane % 2 + lane / 4 * 2; }));
  all.push_back(pattern_of([](int lane) { return lane < 16 ? lane / 2 : lane; }));
  all.push_back(pattern_of([](int lane) { return lane % 2 == 0 ? lane / 2 : IDLE; }));
  return all;
}

template <int WIDTH, Access ACCESS>
void print_rows(const char* access) {
  static const auto* const global = new_zeros<Words<WIDTH>>(BYTES / WIDTH);
  static auto* const cycles = new_zeros<float>(1);
  for (const Pattern& pattern : patterns()) {
    time_access<Words<WIDTH>, ACCESS><<<1, WARPS * LANES>>>(pattern, global, 0, cycles);
    std::printf("%s,%d,%.2f,", access, WIDTH, value_at(cycles));
    for (int lane = 0; lane < LANES; ++lane) {
      std::printf("%d%c", pattern.elements[lane], lane + 1 < LANES ? ' ' : '\n');
    }
  }
}

template <int WIDTH>
void print_width() {
  print_rows<WIDTH, Access::shared_load>("shared load");
  print_rows<WIDTH, Access::shared_store>("shared store");
  print_rows<WIDTH, Access::global_load>("global load");
}

}  // namespace

int main() {
  std::puts("access,width,cycles,elements");
  print_width<4>();
  print_width<8>();
  print_width<16>();
}
