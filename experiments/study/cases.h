// The study's kernels. Each is compiled by itself, for the GPU or the tracer, and joins this list.
#pragma once

#include <map>
#include <string>

#include "src/product/kernel_code.h"

struct Case {
  Type type;
  KernelCode (*code)(int block);  // has the function for that type only
  const char* file;
  std::string source;  // its text, for whoever reads it in
};

// By name: the file, BLOCK, and any knobs that are set, as in tiles.16.EACH-4.
inline std::map<std::string, Case>& study_cases() {
  static std::map<std::string, Case> cases;
  return cases;
}
