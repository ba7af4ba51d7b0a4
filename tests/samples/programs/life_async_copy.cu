// Runs the game of life in opted-in shared memory that is filled by an asynchronous copy.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cstdint>
#include <cstdio>
namespace cg = cooperative_groups;
__global__ void life(uint8_t* g, int steps, int* alive) {
  extern __shared__ uint8_t s[];
  auto b = cg::this_thread_block();
  cg::memcpy_async(b, s, g, 256);
  cg::wait(b);
  int x = threadIdx.x, y = threadIdx.y, me = 0, total = 0;
  while (steps--) {
    int n = -(me = s[y * 16 + x]);
    for (int k = 0; k < 9; k++) n += s[((y + k / 3 - 1) & 15) * 16 + ((x + k % 3 - 1) & 15)];
    b.sync();
    s[y * 16 + x] = me = n == 3 || (n == 2 && me);
    total = __syncthreads_count(me);
  }
  g[y * 16 + x] = me;
  *alive = total;
}
int main() {
  uint8_t* g;
  int* n;
  cudaMallocManaged(&g, 256);
  cudaMallocManaged(&n, 4);
  memset(g, 0, 256);
  for (int i : {1, 18, 32, 33, 34}) g[i] = 1;
  cudaFuncSetAttribute(life, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  life<<<1, dim3(16, 16), 65536>>>(g, 4, n);
  cudaDeviceSynchronize();
  for (int i : {1, 18, 32, 33, 34})
    if (!g[i + 17] || *n != 5) return 1;
  puts("glider moved");
}
