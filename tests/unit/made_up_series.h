// Made-up sweeps, for the tests of what reads, compares and draws them.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "src/common/format.h"
#include "src/data/data_file.h"

// A steady sweep of nine sizes whose times follow n^3 from `ms`. `name` is its file's.
inline data::Series made_up(const std::string& name, double ms = 1,
                            const std::string& header = "") {
  std::string text = header;
  for (int n = 1596; n <= 1604; n++) {
    const double growth = n / 1596.0;
    text += format("%d %e 0.001 7 1 1e-07 ok\n", n, ms / 1000 * growth * growth * growth);
  }
  return data::parse_series(text, name);
}

// What the action throws, or "nothing".
inline std::string complaint_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "nothing";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, text)
