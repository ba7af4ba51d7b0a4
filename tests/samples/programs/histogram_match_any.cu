// Builds a histogram with warp-aggregated atomics on shared bins.
#include <iostream>
using namespace std;
__managed__ unsigned hist[16];
__managed__ unsigned char text[3000];
__global__ void histo(int n) {
  __shared__ unsigned bins[16];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned m = __ballot_sync(~0u, i < n);
  if (i < n) {
    int b = text[i] >> 4;
    unsigned peers = __match_any_sync(m, b);
    if (__ffs(peers) - 1 == threadIdx.x % warpSize) atomicAdd_block(bins + b, __popc(peers));
  }
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(hist + threadIdx.x, bins[threadIdx.x]);
}
int main() {
  unsigned ref[16] = {0};
  for (auto& c : text) {
    c = rand();
    ref[c >> 4]++;
  }
  histo<<<ceil(3000 / 256.0), 256>>>(sizeof(text));
  cudaDeviceSynchronize();
  if (memcmp(ref, hist, sizeof ref)) return 1;
  cout << "histogram ok" << endl;
}
