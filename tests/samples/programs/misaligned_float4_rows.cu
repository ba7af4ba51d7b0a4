// Loads float4 values from rows whose length is not a multiple of four.
#include <cstdio>
constexpr int Rows = 8, Cols = 18;
__global__ void rowSums(const float* m, float* out) {
  const float* row = m + threadIdx.x * Cols;
  float s = 0;
  int c = 0;
  for (; c + 4 <= Cols; c += 4) {
    float4 v = *reinterpret_cast<const float4*>(row + c);  // blamed
    s += v.x + v.y + v.z + v.w;
  }
  for (; c < Cols; c++) s += row[c];
  out[threadIdx.x] = s;
}
int main() {
  float *m, *o;
  cudaMallocManaged(&m, Rows * Cols * sizeof *m);
  cudaMallocManaged(&o, Rows * sizeof *o);
  for (int i = 0; i < Rows * Cols; i++) m[i] = 1;
  rowSums<<<1, Rows>>>(m, o);
  if (cudaDeviceSynchronize()) return 1;
  for (int r = 0; r < Rows; r++)
    if (o[r] != Cols) return 1;
  puts("ok");
}
