// Gives the size of dynamic shared memory in elements instead of bytes.
#include <iostream>
using namespace std;
__global__ void rev(double* a, int n) {
  extern __shared__ double s[];
  int t = threadIdx.x;
  s[t] = a[t];  // blamed
  __syncthreads();
  a[t] = s[n - 1 - t];
}
int main() {
  int n = 1024;
  double *h = new double[n], *d;
  for (int i = 0; i < n; i++) h[i] = i;
  cudaMalloc(&d, n * 8);
  cudaMemcpy(d, h, n * 8, cudaMemcpyHostToDevice);
  rev<<<1, n, n>>>(d, n);
  cudaMemcpy(h, d, n * 8, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    if (h[i] != n - 1 - i) {
      cout << "bad" << endl;
      return 1;
    }
  cout << "good" << endl;
}
