// 1024 threads, each with an 8 x 8 patch in registers.
__global__ void patches(const float* in, float* out, int steps) {
  float patch[8][8] = {};
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < 64; ++i)
      patch[i / 8][i % 8] += in[step * 8 + i / 8] * in[step * 8 + i % 8 + threadIdx.x];
  }
#pragma unroll
  for (int i = 0; i < 64; ++i) out[i * 1024 + threadIdx.x] = patch[i / 8][i % 8];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 8192);
  cudaMalloc(&out, 64 * 4096);
  cudaMemset(in, 0, 8192);
  patches<<<1, 1024>>>(in, out, 2);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
