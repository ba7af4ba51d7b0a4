#include "common.cuh"

void matmul_optimized(int* A, int* B, int* C, int n) {}
