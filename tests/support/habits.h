// Small kernels that each have one habit of students' code, as traced copies. All are for float.
#pragma once

#include "src/kernel.h"

struct Habit {
  const char* name;
  KernelFunction<float> function;
  Tiling tiling;
};

constexpr const char* HABITS_FILE = "tests/support/habits.cu";

// Ends with a null name.
extern const Habit HABITS[];
