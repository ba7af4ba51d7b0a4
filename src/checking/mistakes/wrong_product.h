// What the pattern of a wrong product suggests. The lab's kernels and the homework share it.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "src/kernel.h"

namespace checking {

struct Element {
  int row, col;
};

// C in host memory, with what it was made from and what it should hold.
template <typename T>
struct HostProduct {
  Shape shape{};
  Tiling tiling{};  // all zeros where it is not known
  const T* c = nullptr;
  std::function<T(int row, int col)> a, b;
  std::function<double(Element)> expected;
  std::function<double(Element)> magnitude;  // the sum of the terms' sizes; not for integers
  std::function<bool(Element, T got, double value)> is_close;
  bool (*is_unwritten)(T) = nullptr;
  bool has_few_values = false;  // in A and B, so that unlike sums may agree by chance
};

struct Symptoms {
  std::optional<Element> first_wrong;
  std::string summary;           // that element, and how many more
  std::string where, cause;      // either is empty if no known pattern fits
  bool is_about_inputs = false;  // false if the right sum is misplaced, or merely imprecise
  bool are_all_nan = false;
};

// T is float, double or unsigned.
template <typename T>
Symptoms symptoms_of(const HostProduct<T>& product);

}  // namespace checking
