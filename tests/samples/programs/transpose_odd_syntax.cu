// Transposes a matrix through a padded tile, launched in several odd spellings.
#include <cstdio>
enum { TILE = 16, W = 40, H = 24 };
#define LAUNCH(k, g, ...) k<<<g, dim3{TILE, TILE}>>>(__VA_ARGS__)
namespace la {
inline namespace v1 {
template <class T>
struct Box {
  T v;
};
template <class T>
static void __global__ flip(T* o, T const* __restrict__ i, int w = W, int h = H) {
  static __shared__ T t[TILE][TILE + 1];
  auto [bx, by, bz] = blockIdx;
  int x = bx * TILE + threadIdx.x, y = by * TILE + threadIdx.y;
  if (x < w and y < h) t[threadIdx.y][threadIdx.x] = i[y * w + x];
  __syncthreads();
  x = by * TILE + threadIdx.x, y = bx * TILE + threadIdx.y;
  if (x < h and y < w) o[y * h + x] = t[threadIdx.x][threadIdx.y];
}
}  // namespace v1
}  // namespace la
auto main() -> int {
  la::Box<int>*a, *b, *c;
  cudaMallocManaged(&a, 3 * W * H * 4);
  b = a + W * H;
  c = b + W * H;
  for (int i = 0; i < W * H; i++) a[i].v = i;
  LAUNCH(la::flip, dim3(3, 2), b, a);
  ::la::flip<la::Box<int>><<<{2, 3}, /* >>> */ {TILE, 64 >> 2}, 0, NULL>>>(c, b, H, W),
      cudaDeviceSynchronize();
  for (int i = 0; i < W * H; i++)
    if (c[i].v != i or b[i % W * H + i / W].v != i) return 1;
  puts(R"(transposed <<<1'000>>>)");
}
