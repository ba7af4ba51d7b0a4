// What mutate.cpp writes is compiled twice after this header: traced, and as it stands.
#pragma once

#include "src/kernel.h"

struct Mutant {
  const char* kernel;
  const char* change;
  int line;
  KernelFunction<float> function;
  Tiling tiling;
};

void add_mutant(bool traced, const Mutant& mutant);

#define ADD_MUTANT(kernel, change, line)                                                     \
  static const bool is_added =                                                               \
      (add_mutant(emulator::IS_TRACED,                                                       \
                  {#kernel, change, line, multiply_##kernel<float, 8>, tiling_##kernel(8)}), \
       true);
