#include "common.cuh"

__global__ void band(const int* a, const int* b, int* c, int rows, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * n) return;
  unsigned sum = 0;
  for (int k = 0; k < n; k++) sum += (unsigned)a[i / n * n + k] * b[k * n + i % n];
  c[i] = sum;
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  const size_t row = n * sizeof(int);
  int* result;
  cudaMallocHost(&result, row * n);
  cudaHostRegister((void*)A, row * n, cudaHostRegisterDefault);
  cudaStream_t streams[4];
  for (auto& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEvent_t arrived;
  cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming);
  cudaMemcpyAsync((void*)d_B, B, row * n, cudaMemcpyHostToDevice, streams[0]);
  cudaEventRecord(arrived, streams[0]);
  for (int i = 0; i < 4; i++) {
    const int first = n * i / 4, rows = n * (i + 1) / 4 - first;
    cudaMemcpyAsync((int*)d_A + first * n, A + first * n, rows * row, cudaMemcpyHostToDevice, streams[i]);
    cudaStreamWaitEvent(streams[i], arrived, 0);
    band<<<(rows * n + 255) / 256, 256, 0, streams[i]>>>(d_A + first * n, d_B, d_C + first * n, rows, n);
    cudaMemcpyAsync(result + first * n, d_C + first * n, rows * row, cudaMemcpyDeviceToHost, streams[i]);
  }
  for (auto stream : streams) cudaStreamSynchronize(stream);
  memcpy(C, result, row * n);
  for (auto stream : streams) cudaStreamDestroy(stream);
  cudaHostUnregister((void*)A);
  cudaFreeHost(result);
}
