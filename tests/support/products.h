// What the tests of kernels share, on the emulator and on a GPU.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "src/checking/checking.h"
#include "src/common/sizes.h"

constexpr Type ALL_TYPES[] = {Type::float32, Type::float64, Type::int32};

constexpr Fill FLOAT_FILLS[] = {
    Fill::random, Fill::positive, Fill::ones,        Fill::zeros, Fill::identity,  Fill::normal,
    Fill::graded, Fill::scaled,   Fill::overflowing, Fill::wide,  Fill::subnormal, Fill::nonfinite};

inline Shape shape_of(const std::string& size, int pad = 1) { return parse_sizes({size}, pad)[0]; }

struct Trial {
  Shape shape;
  Type type = Type::float32;
  Fill fill = Fill::random;
  bool margins = true;
};

inline std::vector<Verdict> verdicts_of(Device& device, const std::vector<KernelCode>& kernels,
                                        const Trial& trial) {
  Matrices matrices(device, trial.type, trial.margins);
  return check_products(matrices, kernels, trial.shape, trial.fill, /*every_pass=*/true);
}

inline void expect_right(Device& device, const std::vector<KernelCode>& kernels,
                         const Trial& trial) {
  const std::vector<Verdict> verdicts = verdicts_of(device, kernels, trial);
  ASSERT_FALSE(verdicts.empty());
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    EXPECT_EQ(verdicts[i].fault, "")
        << "kernel " << i << " at " << size_text(trial.shape) << ", strides " << trial.shape.lda
        << " and " << trial.shape.ldb << ", " << name_of(trial.type) << ", fill "
        << static_cast<int>(trial.fill);
  }
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& words) {
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << words << '"';
}

// The message of the exception that `action` throws.
template <typename Error, typename Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}
