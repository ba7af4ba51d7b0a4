#pragma once
#define LAUNCH(kernel, grid, block, ...) \
  do {                                   \
    kernel<<<grid, block>>>(__VA_ARGS__); \
  } while (0)
#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
BOTH inline int divide_up(int a, int b) { return (a + b - 1) / b; }
