// Whole warps return before a barrier, which waits only for the threads that are left.
__global__ void reverse(int* values, int count) {
  __shared__ int held[64];
  if (threadIdx.x >= count) return;
  held[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = held[count - 1 - threadIdx.x];
}

int main() {
  int* values;
  cudaMallocManaged(&values, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) values[i] = i;
  reverse<<<1, 256>>>(values, 64);
  cudaDeviceSynchronize();
  return values[0] != 63;
}
