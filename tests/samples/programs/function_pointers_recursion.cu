// Calls recursive device functions through pointers, and prints and asserts in the kernel.
#include <cassert>
#include <cstdio>
typedef int (*op_t)(int);
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
__host__ __device__ __noinline__ int fact(int n) { return n ? n * fact(n - 1) : 1; }
__device__ op_t table[] = {fib, fact};
__device__ int result[8];
struct Base {
  __device__ virtual int get(int) const = 0;
};
struct Call : Base {
  op_t f;
  __device__ Call(op_t g) : f(g) {}
  __device__ int get(int n) const override { return f(n); }
};
__global__ void apply(op_t f) {
  int t = threadIdx.x;
  Call c(table[0]);
  const Base& b = c;
  int x = b.get(t), y = f(t);
  assert(x <= y && "fib grows more slowly");
  printf("thread %d: %d %d\n", t, x, y);
  result[t] = x + y;
}
int main() {
  op_t f;
  int r[8];
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaMemcpyFromSymbol(&f, table, sizeof f, sizeof f);

  apply<<<1, 8>>>(f);
  cudaMemcpyFromSymbol(r, result, sizeof r);
  return r[7] != 13 + fact(7);
}
