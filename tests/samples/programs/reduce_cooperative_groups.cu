// Sums an array with cooperative groups and a templated shared-memory helper.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cstdlib>
namespace cg = cooperative_groups;
template <typename T>
void check(T r, char const* f, int l) {
  if (r) {
    fprintf(stderr, "%d %s %s\n", l, cudaGetErrorName(r), f);
    exit(EXIT_FAILURE);
  }
}
#define checkCudaErrors(v) check((v), #v, __LINE__)
template <class T>
struct SharedMemory {
  __device__ inline operator T*() {
    extern __shared__ int __smem[];
    return (T*)__smem;
  }
};
template <class T, unsigned int BS>
__global__ void reduce(const T* in, T* out, unsigned n) {
  T* s = SharedMemory<T>();
  cg::thread_block cta = cg::this_thread_block();
  cg::thread_block_tile<32> tile = cg::tiled_partition<32>(cta);
  cg::grid_group g = cg::this_grid();
  T v = 0;
  for (auto i = g.thread_rank(); i < n; i += g.size()) v += in[i];
  v = cg::reduce(tile, v, cg::plus<T>());
  if (tile.thread_rank() == 0) s[tile.meta_group_rank()] = v;
  cg::sync(cta);
  if (cta.thread_rank() < BS / 32) {
    auto four = cg::tiled_partition<4>(tile);
    v = s[cta.thread_rank()];
    for (int o = 2; o; o /= 2) v += four.shfl_down(v, o);
    if (four.thread_rank() == 0) atomicAdd(out, v);
  }
}
template <class T>
bool runTest() {
  T* d;
  const int n = 5000;
  checkCudaErrors(cudaMallocManaged(&d, (n + 1) * sizeof(T)));
  for (int i = 0; i <= n; i++) d[i] = i < n ? 2 : 0;
  reduce<T, 128><<<6, 128, 4 * sizeof(T)>>>(d, d + n, n);
  checkCudaErrors(cudaDeviceSynchronize());
  return d[n] == 2 * n;
}
int main() {
  bool ok = runTest<int>() && runTest<double>();
  puts(ok ? "Test passed" : "Test failed!");
  exit(!ok);
}
