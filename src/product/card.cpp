#include "src/product/card.h"

#include <cctype>

inline namespace product {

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

}  // namespace product
