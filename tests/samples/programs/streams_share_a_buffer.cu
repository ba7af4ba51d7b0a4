// Two streams use one scratch array, and nothing orders them.
#include <cstdio>

__global__ void stage(int* scratch, int value) { scratch[threadIdx.x] = value; }
__global__ void keep(const int* scratch, int* out) { out[threadIdx.x] = scratch[threadIdx.x]; }

int main() {
  int *scratch, *out, got[128];
  cudaMalloc(&scratch, 64 * sizeof(int));
  cudaMalloc(&out, sizeof got);
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
    stage<<<1, 64, 0, streams[i]>>>(scratch, i);  // blamed
    keep<<<1, 64, 0, streams[i]>>>(scratch, out + 64 * i);
  }
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  return got[0] != 0 || got[64] != 1;
}
