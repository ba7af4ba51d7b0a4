// From what was asked for to what will run: the device, and the kernels that it can take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/harness/options.h"
#include "src/product/card.h"

namespace harness {

struct Plan {
  Options options;
  std::optional<Card> card;  // none on the emulator
  std::vector<std::string> names;
  std::vector<KernelCode> kernels;  // in the order of `names`

  bool emulated() const { return !card; }
  // As in file names. A slice says that it is one, so that it never passes for the whole card.
  std::string device_name() const;

  // Whether one size is reported, rather than a table or CSV.
  bool in_sentences() const { return options.shapes.size() == 1 && !options.csv; }

  // Whether the matrices are small enough to print.
  bool by_hand() const;
  checking::Fill fill() const {
    return options.fill.value_or(by_hand() ? checking::Fill::digits : checking::Fill::random);
  }
};

// The GPU that the options choose, with their slice taken. Nothing for the emulator.
std::optional<Card> card_chosen(const Options& options);

// Says which kernels it leaves out, and why. Throws UsageError or RunError if nothing can run.
Plan make_plan(const Options& options);

}  // namespace harness
