// Small kernels, each with what the access checker must say of it. cases.cpp is compiled traced.
#pragma once

#include <vector>

// `in` holds 0 to 63, `out` 64 unwritten elements, and `flags` 8 zeros.
using CaseKernel = void (*)(const float* in, float* out, int* flags);

struct CheckerCase {
  const char* name;
  unsigned blocks, threads;
  const char* expected;  // parts of the message, parted by |; empty for a right kernel
  CaseKernel kernel;
};

constexpr int CASE_DYNAMIC_BYTES = 128;

std::vector<CheckerCase>& checker_cases();

// The message must name the line after this call.
void blame_next_line(int line = __builtin_LINE());
