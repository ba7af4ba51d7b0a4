#include "src/profile/generations.h"

namespace profile {
namespace {

// docs/model.md gives the source of each.
// clang-format off
//                       SMs   MHz   L1  L2  GB/s launch start barrier FP32 FP64 int  request pass  waits    load        store       part store
constexpr Speeds T4     { 40, 1590,  96,  4,  320,  2.9,  160,  77,    0.5,  16, 0.5,    2,    2, 236, 547, 0.78, 0.86, 0.46, 0.91, 1.21, 2.73};
constexpr Speeds A100   {108, 1410, 192, 40, 1555,  2.9,  160,  77,    0.5,   1, 0.5,    1,    1, 206, 552, 0.78, 0.86, 0.46, 0.91, 1.21, 2.73};
constexpr Speeds RTX3060{ 28, 1777, 128,  3,  360,  2.9,  160,  77,   0.25,  16, 0.5,    2,    1, 250, 547, 0.78, 0.86, 0.46, 0.91, 1.21, 2.73};
constexpr Speeds RTX4060{ 24, 2460, 128, 24,  272,  2.9,  160,  77,   0.25,  16, 0.5,    2,    1, 274, 625, 0.78, 0.86, 0.46, 0.91, 1.21, 2.73};
constexpr Speeds H100   {132, 1975, 256, 50, 3350,  2.9,  160,  77,   0.25, 0.5, 0.5,    1,    1, 296, 691, 0.78, 0.86, 0.46, 0.91, 1.21, 2.73};
constexpr Speeds RTX5070{ 48, 2512, 128, 48,  672,  2.9,  160,  77,   0.25,  16, 0.5,    2,    1, 274, 625, 0.78, 0.86, 0.46, 0.91, 1.21, 2.73};
// clang-format on

// From the CUDA programming guide's tables of limits and of throughputs, and the tuning guides.
// clang-format off
constexpr Generation TABLE[] = {
  //    threads blocks KiB  sched. FP32 FP64 unit kept  L1
  { 50, 2048,   32,     64, 4,     128,  4,  256,    0, false},
  { 52, 2048,   32,     96, 4,     128,  4,  256,    0, false},
  { 53, 2048,   32,     64, 4,     128,  4,  256,    0, false},
  { 60, 2048,   32,     64, 2,      64, 32,  256,    0, true},
  { 61, 2048,   32,     96, 4,     128,  4,  256,    0, false},
  { 62, 2048,   32,     64, 4,     128,  4,  256,    0, false},
  { 70, 2048,   32,     96, 4,      64, 32,  256,    0, true},
  { 72, 2048,   32,     96, 4,      64,  2,  256,    0, true},
  { 75, 1024,   16,     64, 4,      64,  2,  256,    0, true, &T4, Evidence::published_times},
  { 80, 2048,   32,    164, 4,      64, 32,  128, 1024, true, &A100},
  { 86, 1536,   16,    100, 4,     128,  2,  128, 1024, true, &RTX3060, Evidence::published_times},
  { 87, 1536,   16,    164, 4,     128,  2,  128, 1024, true},
  { 88, 1536,   16,    100, 4,     128,  2,  128, 1024, true},
  { 89, 1536,   24,    100, 4,     128,  2,  128, 1024, true, &RTX4060},
  { 90, 2048,   32,    228, 4,     128, 64,  128, 1024, true, &H100, Evidence::hardware},
  {100, 2048,   32,    228, 4,     128, 64,  128, 1024, true},
  {101, 1536,   24,    228, 4,     128,  2,  128, 1024, true},
  {103, 2048,   32,    228, 4,     128,  2,  128, 1024, true},
  {110, 1536,   24,    228, 4,     128,  2,  128, 1024, true},
  {120, 1536,   24,    100, 4,     128,  2,  128, 1024, true, &RTX5070},
  {121, 1536,   24,    100, 4,     128,  2,  128, 1024, true},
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

Speeds speeds_like(int capability) {
  Speeds speeds = T4;
  for (const Generation& row : TABLE) {
    if (row.capability <= capability && row.speeds != nullptr) speeds = *row.speeds;
  }
  if (!nearest_generation(capability).l1_caches_global_loads) speeds.l1_kib = 0;
  return speeds;
}

double peak_gflops(const Card& card) {
  const int units = nearest_generation(card.capability).fp32_units;
  return 2.0 * units * card.multiprocessors * card.clock_khz / 1e6;
}

}  // namespace profile
