#include "shapes.h"

static __device__ int calls = 100;

__global__ void measure(float* out) { *out = area(2) + ++calls; }
