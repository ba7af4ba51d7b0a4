// The command line of matmul08, matmul16 and matmul32.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/checking/inputs.h"
#include "src/product/element_type.h"
#include "src/product/kernel_table.h"
#include "src/profile/target.h"

namespace harness {

enum class Action { measure, check_kernel, explain, describe, list, help };

constexpr int EMULATOR = -1;  // --device cpu

struct Options {
  Action action = Action::measure;
  int block = 0;              // of this executable
  std::vector<Shape> shapes;  // with --pad applied; never empty
  std::vector<const Kernel*> kernels;
  Type type = Type::float32;
  std::optional<int> device;  // CUDA's number, or EMULATOR
  std::optional<int> slice;   // multiprocessors asked for
  int pad = 1;
  std::optional<checking::Fill> fill;
  bool cold = false;
  bool csv = false;
  bool live = false;
  bool lines = false;
  bool margins = true;
  bool check_only = false;
  std::optional<double> pace;
  profile::CardChoice card;  // for --explain
};

// `arguments` excludes the program's name. Throws UsageError.
Options parse_options(const std::vector<std::string>& arguments, int block);

std::string usage(const std::string& program);

}  // namespace harness
