// The tile is fixed at 16, and the block has 8 x 8 threads.
__global__ void row_sums(const float* in, float* out) {
  __shared__ float tile[16][16];  // blamed
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 16 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 16; ++i) sum += tile[threadIdx.y][i];
  if (threadIdx.x == 0) out[threadIdx.y] = sum;
}

int main() {
  float* values;
  cudaMallocManaged(&values, 272 * sizeof(float));
  for (int i = 0; i < 256; ++i) values[i] = 1;
  row_sums<<<1, dim3(8, 8)>>>(values, values + 256);
  cudaDeviceSynchronize();
  return values[256] != 16;
}
