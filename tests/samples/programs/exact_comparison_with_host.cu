// It wants the same bits from the card as from the host, but a card fuses each multiply and add.
#include <cstdio>

__global__ void dot(const float* x, float* out) {
  float sum = 0;
  for (int i = 0; i < 50; ++i) sum += x[i] * x[i + threadIdx.x];
  out[threadIdx.x] = sum;
}

int main() {
  float* x;
  cudaMallocManaged(&x, 164 * sizeof(float));
  for (int i = 0; i < 100; ++i) x[i] = 1.0F / (i + 3);
  dot<<<1, 32>>>(x, x + 100);
  cudaDeviceSynchronize();
  int differ = 0;
  for (int shift = 0; shift < 32; ++shift) {
    volatile float sum = 0, term;
    for (int i = 0; i < 50; ++i) sum = sum + (term = x[i] * x[i + shift]);
    differ += sum != x[100 + shift];
  }
  std::printf("%s\n", differ > 0 ? "they differ" : "equal");
  return differ > 0;
}
