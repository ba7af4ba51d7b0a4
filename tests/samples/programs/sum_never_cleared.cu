// An array of sums is added to, but never set to zero.
__global__ void pairs(const float* in, float* out) {
  float sums[2];  // blamed
  for (int i = 0; i < 4; ++i) sums[i % 2] = fmaf(in[i], 2, sums[i % 2]);
  out[threadIdx.x] = sums[threadIdx.x];
}

int main() {
  float* values;
  cudaMallocManaged(&values, 6 * sizeof(float));
  for (int i = 0; i < 4; ++i) values[i] = i;
  pairs<<<1, 2>>>(values, values + 4);
  cudaDeviceSynchronize();
  return values[4] != 4 || values[5] != 8;
}
