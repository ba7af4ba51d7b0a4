#include "src/harness/card.h"

#include <cctype>

#include "src/explain/generations.h"

std::string file_name_of(const std::string& gpu_name) {
  std::string rest = gpu_name;
  if (rest.rfind("NVIDIA ", 0) == 0) rest.erase(0, 7);

  std::string name;
  bool after_gap = false;
  for (const unsigned char letter : rest) {
    if (std::isalnum(letter) == 0 && (letter != '-' || name.empty())) {
      after_gap = true;
      continue;
    }
    const bool digits_meet = !name.empty() && std::isdigit(name.back()) && std::isdigit(letter);
    if (after_gap && digits_meet) name += '-';
    name += static_cast<char>(letter);
    after_gap = false;
  }
  return name.empty() ? "GPU" : name;
}

double peak_gflops(const Card& card) {
  const int units = nearest_generation(card.capability).fp32_units;
  return 2.0 * units * card.multiprocessors * card.clock_khz / 1e6;
}
