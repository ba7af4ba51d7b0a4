// Division by a number that the host knows. A GPU takes hundreds of cycles to divide, and a small
// product would spend a tenth of its time on finding its tile. This multiplies and shifts instead.
#pragma once

#include <cstdint>

#include "src/common/host_device.h"

class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int value) : value_(value) {
    while (std::int64_t{1} << (shift_ - 31) < value) ++shift_;
    factor_ = static_cast<unsigned>((std::uint64_t{1} << shift_) / value + 1);
  }

  HOST_DEVICE int value() const { return value_; }

  // Exact for any int that is not negative.
  HOST_DEVICE int quotient(int dividend) const {
    return static_cast<int>(std::uint64_t{static_cast<unsigned>(dividend)} * factor_ >> shift_);
  }

  HOST_DEVICE int remainder(int dividend) const { return dividend - quotient(dividend) * value_; }

 private:
  int value_ = 0;
  unsigned factor_ = 0;
  int shift_ = 31;
};
