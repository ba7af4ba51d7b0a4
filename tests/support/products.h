// What the tests of kernels share, on the emulator and on a GPU.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "src/checking/checking.h"
#include "src/product/sizes.h"

constexpr Type ALL_TYPES[] = {Type::float32, Type::float64, Type::int32};

constexpr checking::Fill FLOAT_FILLS[] = {
    checking::Fill::random, checking::Fill::positive,  checking::Fill::ones,
    checking::Fill::zeros,  checking::Fill::identity,  checking::Fill::normal,
    checking::Fill::graded, checking::Fill::scaled,    checking::Fill::overflowing,
    checking::Fill::wide,   checking::Fill::subnormal, checking::Fill::nonfinite};

inline Shape shape_of(const std::string& size, int pad = 1) { return parse_sizes({size}, pad)[0]; }

struct Trial {
  Shape shape;
  Type type = Type::float32;
  checking::Fill fill = checking::Fill::random;
  bool margins = true;
};

inline std::vector<checking::Verdict> verdicts_of(checking::Device& device,
                                                  const std::vector<KernelCode>& kernels,
                                                  const Trial& trial) {
  checking::Matrices matrices(device, trial.type, trial.margins);
  return checking::check_products(matrices, kernels, trial.shape, trial.fill, /*every_pass=*/true);
}

inline void expect_right(checking::Device& device, const std::vector<KernelCode>& kernels,
                         const Trial& trial) {
  const std::vector<checking::Verdict> verdicts = verdicts_of(device, kernels, trial);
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
