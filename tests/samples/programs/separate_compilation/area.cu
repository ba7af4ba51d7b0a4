#include "shapes.h"

__constant__ float side;
static __device__ int calls = 10;

__device__ float area(float scale) { return scale * side * side + ++calls; }
