// A __device__ function, a __constant__ variable and a kernel, each used from another file.
#pragma once

extern __constant__ float side;
__device__ float area(float scale);
__global__ void measure(float* out);
extern "C" int is_near(float value, float wanted);
