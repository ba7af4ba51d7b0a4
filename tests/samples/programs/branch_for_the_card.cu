// Each side takes its own branch of __CUDA_ARCH__, and one intrinsic needs capability 8.0.
#include <cstdio>

__host__ __device__ int side() {
#if __CUDA_ARCH__ >= 800  // blamed
  return 2;
#elif defined(__CUDA_ARCH__)
  return 1;
#else
  return 0;
#endif
}

__global__ void tell() {
  const int total = __reduce_add_sync(~0U, side());
  if (threadIdx.x == 0) printf("card %d\n", total);
}

int main() {
  tell<<<1, 32>>>();
  std::printf("host %d\n", side());
  return cudaDeviceSynchronize();
}
