#include "src/explain/generations.h"

namespace explain {
namespace {

constexpr std::size_t MIB = 1 << 20;

// On an H100 80GB HBM3.
constexpr Speeds HOPPER{1.975e9, 6.1e-6, 163,          77,           0.25,         0.5, 0.5,
                        290,     690,    {0.69, 1.01}, {0.50, 0.92}, {1.20, 3.03}, 132};

// From the CUDA programming guide's tables of limits and of throughputs, and the tuning guides.
// clang-format off
constexpr Generation TABLE[] = {
  //    threads blocks KiB  sched. FP32 FP64 unit kept  L1     tag banks           L2
  { 50, 2048,   32,     64, 4,     128,  4,  256,    0, false, {},                 0},
  { 52, 2048,   32,     96, 4,     128,  4,  256,    0, false, {},                 0},
  { 53, 2048,   32,     64, 4,     128,  4,  256,    0, false, {},                 0},
  { 60, 2048,   32,     64, 2,      64, 32,  256,    0, true,  {},                 0},
  { 61, 2048,   32,     96, 4,     128,  4,  256,    0, false, {},                 0},
  { 62, 2048,   32,     64, 4,     128,  4,  256,    0, false, {},                 0},
  { 70, 2048,   32,     96, 4,      64, 32,  256,    0, true,  {},                 0},
  { 72, 2048,   32,     96, 4,      64,  2,  256,    0, true,  {},                 0},
  { 75, 1024,   16,     64, 4,      64,  2,  256,    0, true,  {},                 0},
  { 80, 2048,   32,    164, 4,      64, 32,  128, 1024, true,  {},                 0},
  { 86, 1536,   16,    100, 4,     128,  2,  128, 1024, true,  {},                 0},
  { 87, 1536,   16,    164, 4,     128,  2,  128, 1024, true,  {},                 0},
  { 89, 1536,   24,    100, 4,     128,  2,  128, 1024, true,  {},                 0},
  { 90, 2048,   32,    228, 4,     128, 64,  128, 1024, true,  {0x77ab5, 0x2d5da}, 50 * MIB, &HOPPER},
  {100, 2048,   32,    228, 4,     128, 64,  128, 1024, true,  {},                 0},
  {103, 2048,   32,    228, 4,     128,  2,  128, 1024, true,  {},                 0},
  {110, 1536,   24,    228, 4,     128,  2,  128, 1024, true,  {},                 0},
  {120, 1536,   24,    100, 4,     128,  2,  128, 1024, true,  {},                 0},
  {121, 1536,   24,    100, 4,     128,  2,  128, 1024, true,  {},                 0},
};
// clang-format on

}  // namespace

const Generation* find_generation(int capability) {
  const Generation& nearest = nearest_generation(capability);
  return nearest.capability == capability ? &nearest : nullptr;
}

const Generation& nearest_generation(int capability) {
  const Generation* nearest = TABLE;
  for (const Generation& row : TABLE) {
    if (row.capability <= capability) nearest = &row;
  }
  return *nearest;
}

double peak_gflops(const Card& card) {
  const int units = nearest_generation(card.capability).fp32_units;
  return 2.0 * units * card.multiprocessors * card.clock_khz / 1e6;
}

}  // namespace explain
