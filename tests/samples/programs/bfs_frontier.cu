// Searches a binary tree breadth first, appending to the frontier with coalesced groups.
#include <cooperative_groups.h>
#include <stdio.h>
using namespace cooperative_groups;
const int V = 511;
__device__ int level[V], queue[2][V];
__device__ __managed__ int count;
__device__ int append(int* c) {
  coalesced_group g = coalesced_threads();
  int base;
  if (g.thread_rank() == 0) base = atomicAdd(c, g.size());
  return g.shfl(base, 0) + g.thread_rank();
}
__global__ void expand(int n, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int v = queue[d & 1][i], next[] = {(v - 1) / 2, 2 * v + 1, 2 * v + 2};
  for (int u : next)
    if (u > 0 && u < V && atomicCAS(&level[u], -1, d + 1) == -1) queue[~d & 1][append(&count)] = u;
}
int main() {
  void* p;
  int d = 0, seen = 0;
  cudaGetSymbolAddress(&p, level);
  cudaMemset(p, 0xff, V * sizeof(int));
  for (int n = 1; n; n = count, d++) {
    seen += n;
    count = 0;
    expand<<<(n + 63) / 64, 64>>>(n, d);
    cudaDeviceSynchronize();
  }
  printf("depth %d\n", d - 1);
  return seen != V;
}
