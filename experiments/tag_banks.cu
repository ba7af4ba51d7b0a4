// `make tag-banks`: times single warp-wide loads that hit in the L1 cache, to find which lines
// share a tag bank, and to test the rule in src/profile/tag_passes.cpp on this GPU.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include "src/gpu/experiment.h"
#include "src/profile/tag_passes.h"

namespace {

constexpr int LINE = 32;  // floats
constexpr int LINE_BITS = 19;
constexpr int WARPS = 32;
constexpr int REPEATS = 256;

// Every warp makes the same load again and again, and each quarter of it reads one of four lines,
// in a data bank of its own. `zero` keeps the compiler from seeing that the loads repeat.
__global__ void time_load(const float* memory, int4 lines, int zero, float* cycles) {
  const int quarter = static_cast<int>(threadIdx.x) % 32 / 8;
  const int choices[] = {lines.x, lines.y, lines.z, lines.w};
  const float* address = &memory[choices[quarter] * LINE + quarter * 8];
  float sum = *address;
  __syncthreads();
  const long long start = clock64();
#pragma unroll 16
  for (int i = 0; i < REPEATS; ++i, address += zero) sum += *address;
  if (sum != 0) *cycles = sum;  // never, but the loads must be waited for
  __syncthreads();
  if (threadIdx.x == 0) *cycles = static_cast<float>(clock64() - start) / (REPEATS * WARPS);
}

// Line 0 has every bit under test clear.
const float* aligned_memory() {
  constexpr std::size_t BYTES = sizeof(float) * LINE << LINE_BITS;
  const char* memory = new_zeros<char>(2 * BYTES);
  return reinterpret_cast<const float*>(memory + BYTES -
                                        reinterpret_cast<std::uintptr_t>(memory) % BYTES);
}

float cycles_for(int4 lines) {
  static const float* const memory = aligned_memory();
  static auto* const result = new_zeros<float>(1);
  time_load<<<1, WARPS * 32>>>(memory, lines, 0, result);
  check(cudaGetLastError());
  float cycles = 0;
  check(cudaMemcpy(&cycles, result, sizeof cycles, cudaMemcpyDeviceToHost));
  return cycles;
}

// Lines 0 to 3 name the four banks. A line is in the bank of the one that it is slowest beside.
void print_bank_of_each_bit() {
  std::printf("Tag bank of line 4, 8, 16 and so on\n  measured:");
  for (int bit = 2; bit < LINE_BITS; ++bit) {
    std::array<float, profile::TAG_BANKS> cycles{};
    for (int bank = 0; bank < profile::TAG_BANKS; ++bank)
      cycles[bank] = cycles_for({bank, bank, 1 << bit, 1 << bit});
    std::printf(" %td", std::max_element(cycles.begin(), cycles.end()) - cycles.begin());
  }
  std::printf("\n  the rule:");
  for (int bit = 2; bit < LINE_BITS; ++bit) std::printf(" %d", profile::tag_bank(1 << bit));
  std::printf("\n");
}

void print_random_loads() {
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the output must repeat
  const auto any_line = [&] { return static_cast<int>(random() % (1 << LINE_BITS)); };
  std::array<std::vector<float>, profile::TAG_BANKS + 1> cycles_by_passes;
  for (int trial = 0; trial < 2000; ++trial) {
    const int4 lines{any_line(), any_line(), any_line(), any_line()};
    std::array<int, profile::TAG_BANKS> in_bank{};
    for (const int line : {lines.x, lines.y, lines.z, lines.w}) ++in_bank[profile::tag_bank(line)];
    cycles_by_passes[*std::max_element(in_bank.begin(), in_bank.end())].push_back(
        cycles_for(lines));
  }
  std::printf("Loads of four random lines\n");
  for (int passes = 1; passes <= profile::TAG_BANKS; ++passes) {
    const std::vector<float>& cycles = cycles_by_passes[passes];
    const auto [least, most] = std::minmax_element(cycles.begin(), cycles.end());
    std::printf("  tag passes by the rule: %d, loads: %4zu, cycles: %.2f to %.2f\n", passes,
                cycles.size(), *least, *most);
  }
}

}  // namespace

int main() {
  print_card();
  print_bank_of_each_bit();
  print_random_loads();
}
