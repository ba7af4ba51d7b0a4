// What matmul.cu and the rest of the program ask of each other.
#pragma once

#include "src/kernel.h"

// The whole program but for its block size. Gives the exit status.
int run_lab(int argc, char** argv, int block);

// In seconds.
struct TripTimes {
  double copy_in = 0, kernel = 0, copy_back = 0;
};

// Defined in matmul.cu.
template <typename T>
TripTimes multiply_on_gpu(KernelFunction<T> kernel, const Tiling& tiling, const Product<T>& host);
