#include "common.cuh"

struct Matrix {
  int* elements;
  size_t pitch;
  __device__ int* row(int i) const { return (int*)((char*)elements + i * pitch); }
};

__global__ void by_fours(Matrix a, Matrix b, Matrix c, int n) {
  const int row = blockIdx.y * 32 + threadIdx.y, quad = blockIdx.x * 8 + threadIdx.x;
  int4 sum = make_int4(0, 0, 0, 0);
  for (int k = 0; k < n; ++k) {
    const int x = a.row(row)[k];
    const int4 y = reinterpret_cast<const int4*>(b.row(k))[quad];
    sum.x += x * y.x, sum.y += x * y.y, sum.z += x * y.z, sum.w += x * y.w;
  }
  reinterpret_cast<int4*>(c.row(row))[quad] = sum;
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  const int padded = (n + 31) / 32 * 32;
  int* arrays[3];
  size_t pitch;
  for (int*& array : arrays) {
    cudaMallocPitch(&array, &pitch, padded * sizeof(int), padded);
    cudaMemset2D(array, pitch, 0, padded * sizeof(int), padded);
  }
  const size_t row = n * sizeof(int);
  cudaMemcpy2D(arrays[0], pitch, A, row, row, n, cudaMemcpyHostToDevice);
  cudaMemcpy2D(arrays[1], pitch, B, row, row, n, cudaMemcpyHostToDevice);
  const Matrix a{arrays[0], pitch}, b{arrays[1], pitch}, c{arrays[2], pitch};
  by_fours<<<dim3(padded / 32, padded / 32), dim3(8, 32)>>>(a, b, c, padded);
  cudaMemcpy2D(C, row, arrays[2], pitch, row, n, cudaMemcpyDeviceToHost);
  for (int* array : arrays) cudaFree(array);
}
