// Sorts with a bitonic network, using smart pointers and device lambdas.
#include <algorithm>
#include <iostream>
#include <memory>
#include <numeric>
#include <vector>
namespace gpu {
struct Free {
  void operator()(void* p) const noexcept { cudaFree(p); }
};
template <class T>
auto make(std::size_t n) {
  T* p;
  if (auto e = cudaMalloc(&p, n * sizeof(T)); e != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(e));
  return std::unique_ptr<T[], Free>(p);
}
template <class F, class... A>
__global__ void each(int n, F f, A... a) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) f(i, a...);
}
template <class T>
__device__ void swap(T& a, T& b) {
  T t = std::move(a);
  a = b;
  b = t;
}
}  // namespace gpu
int main() try {
  constexpr int n = 512;
  std::vector<int> v(n);
  std::generate(v.begin(), v.end(),
                [s = 1u]() mutable { return (s = s * 1664525 + 1013904223) >> 8; });
  auto d = gpu::make<int>(n);
  cudaMemcpy(d.get(), v.data(), n * 4, cudaMemcpyHostToDevice);
  auto step = [p = d.get()] __device__(int i, int j, int k) {
    int l = i ^ j;
    if (l > i && (p[i] > p[l]) == !(i & k)) gpu::swap(p[i], p[l]);
  };
  for (int k = 2; k <= n; k <<= 1)
    for (int j = k >> 1; j; j >>= 1) gpu::each < <<n>> 7, 1 << 7 >>> (n, step, j, k);
  decltype(v) r(n);
  cudaMemcpy(r.data(), d.get(), n * 4, cudaMemcpyDeviceToHost);
  std::sort(begin(v), end(v));
  if (r != v) return 1;
  std::cout << "sorted\n";
} catch (std::exception const& e) {
  std::cerr << e.what();
  return 2;
}
