// C = A x B on a GPU, twice: straight from global memory, and through tiles in shared memory.
//
// `make` compiles this file with BLOCK_SIZE 8, 16 and 32, into matmul08, matmul16 and matmul32.
// Read it from top to bottom: two kernels, the grid that covers C, the launch, the trip to the GPU
// and back, and main.
//
// A is m x k, B is k x n and C is m x n. Each is stored by rows, and a row starts lda, ldb or ldc
// elements after the one before it: A's element (row, col) is a[row * lda + col].
// T is float, double or unsigned.

#include "src/kernel.h"

// ---------------------------------------------------------------------------------------------
// Global memory. One thread owns one element of C, and reads a whole row of A and a whole column
// of B for it. Its neighbours read the same numbers again; only the caches soften that.

template <typename T, int BLOCK>
__global__ void multiply_global(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                                int ldc) {
  // x runs along columns, so that the threads of a warp read neighbouring elements of B.
  const int row = blockIdx.y * BLOCK + threadIdx.y;
  const int col = blockIdx.x * BLOCK + threadIdx.x;

  // The grid is rounded up to whole blocks, so some threads own nothing.
  if (row >= m || col >= n) return;

  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
  c[row * ldc + col] = sum;
}

// A block of BLOCK x BLOCK threads covers as many elements of C, and takes k one step at a time.
constexpr Tiling tiling_global(int block) { return {block, block, block, block, 1}; }

// ---------------------------------------------------------------------------------------------
// Shared memory. One thread still owns one element of C, but the block walks along k a tile at a
// time. Each thread fetches one element of A's tile and one of B's, and then uses BLOCK of each:
// global memory is read BLOCK times less often.

template <typename T, int BLOCK>
__global__ void multiply_shared(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                                int ldc) {
  __shared__ T a_tile[BLOCK][BLOCK];
  __shared__ T b_tile[BLOCK][BLOCK];

  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y;
  const int col = blockIdx.x * BLOCK + x;

  T sum = 0;
  for (int k0 = 0; k0 < k; k0 += BLOCK) {
    // A thread past the edge must not return: its block still needs it at both barriers.
    // It fills its place with zero, which adds nothing to any sum.
    a_tile[y][x] = (row < m && k0 + x < k) ? a[row * lda + k0 + x] : T{0};
    b_tile[y][x] = (k0 + y < k && col < n) ? b[(k0 + y) * ldb + col] : T{0};

    __syncthreads();  // Nobody reads the tiles until everybody has filled them.

    for (int i = 0; i < BLOCK; ++i) sum += a_tile[y][i] * b_tile[i][x];

    __syncthreads();  // Nobody fills them again until everybody has read them.
  }

  if (row < m && col < n) c[row * ldc + col] = sum;
}

// The same cover of C, but k is taken BLOCK steps at a time.
constexpr Tiling tiling_shared(int block) { return {block, block, block, block, block}; }

// ---------------------------------------------------------------------------------------------
// The host's side. Without BLOCK_SIZE this file is only the kernels above, which is how the
// harness compiles them: for the GPU, for the CPU emulator and for --explain.

#ifdef BLOCK_SIZE

#include "src/harness/lab.h"

static_assert(BLOCK_SIZE > 0 && BLOCK_SIZE * BLOCK_SIZE <= MAX_BLOCK_THREADS,
              "a block holds at most 1024 threads, so the block size can be at most 32");

// Rounds up. 100 / 16 is 6 in C++, and six blocks would leave the last four rows undone.
static int blocks_to_cover(int elements, int tile) { return (elements + tile - 1) / tile; }

Grid grid_for(const Tiling& tiling, int m, int n) {
  const int down = blocks_to_cover(m, tiling.rows);
  const int across = blocks_to_cover(n, tiling.cols);
  return tiling.x_along_rows ? Grid{down, across} : Grid{across, down};
}

#ifdef __CUDACC__

// check() turns a CUDA error into a message with its cause and cure. Every CUDA call goes through
// it: an unchecked failure looks like a very fast kernel.
#include "src/gpu/check.h"

// Starts a kernel on matrices that are in the GPU's memory. Every timed launch comes through here.
template <typename T>
void launch(KernelFunction<T> kernel, const Tiling& tiling, const Product<T>& product) {
  const auto [m, n, k, lda, ldb, ldc] = product.shape;
  const Grid blocks = grid_for(tiling, m, n);
  const dim3 grid(blocks.x, blocks.y);
  const dim3 block(tiling.threads_x, tiling.threads_y);

  // Only a kernel with an extern __shared__ array has shared_bytes. Over 48 KB must be asked for.
  const int shared_bytes = tiling.shared_bytes;
  if (shared_bytes > 0) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
          "asking for shared memory");
  }

  kernel<<<grid, block, shared_bytes>>>(product.a, product.b, product.c, m, n, k, lda, ldb, ldc);

  // A launch returns nothing. This call tells whether it was refused, as for too large a block.
  check(cudaGetLastError(), "launching a kernel");
}

// A launch only joins a queue. What goes wrong inside the kernel shows when the host waits for it.
void wait_for_kernels() { check(cudaDeviceSynchronize(), "running a kernel"); }

static double seconds_between(cudaEvent_t earlier, cudaEvent_t later) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier, later), "reading an event");
  return milliseconds / 1000;
}

// ---------------------------------------------------------------------------------------------
// The whole job: from A and B in the host's memory to C in the host's memory. `./matmul16 1000`
// runs this for each kernel, checks the C that comes back, and prints the time of the copies.

template <typename T>
TripTimes multiply_on_gpu(KernelFunction<T> kernel, const Tiling& tiling, const Product<T>& host) {
  const Shape shape = host.shape;
  const size_t a_bytes = sizeof(T) * shape.m * shape.lda;
  const size_t b_bytes = sizeof(T) * shape.k * shape.ldb;
  const size_t c_bytes = sizeof(T) * shape.m * shape.ldc;

  // 1. Allocate. The GPU has a memory of its own: the host must not follow these pointers.
  T* a = nullptr;
  T* b = nullptr;
  T* c = nullptr;
  check(cudaMalloc(&a, a_bytes), "allocating A");
  check(cudaMalloc(&b, b_bytes), "allocating B");
  check(cudaMalloc(&c, c_bytes), "allocating C");

  // An event is a mark in the GPU's queue, stamped with the time at which the GPU reaches it.
  // The host's own clock would time a launch's joining the queue, and not its running.
  cudaEvent_t start, copied_in, multiplied, copied_back;
  check(cudaEventCreate(&start), "creating an event");
  check(cudaEventCreate(&copied_in), "creating an event");
  check(cudaEventCreate(&multiplied), "creating an event");
  check(cudaEventCreate(&copied_back), "creating an event");
  check(cudaEventRecord(start), "recording an event");

  // 2. Copy in. C need not go: the kernel writes all of it.
  check(cudaMemcpy(a, host.a, a_bytes, cudaMemcpyHostToDevice), "copying A to the GPU");
  check(cudaMemcpy(b, host.b, b_bytes, cudaMemcpyHostToDevice), "copying B to the GPU");
  check(cudaEventRecord(copied_in), "recording an event");

  // 3. Launch.
  launch(kernel, tiling, Product<T>{a, b, c, shape});
  check(cudaEventRecord(multiplied), "recording an event");

  // 4. Copy back. The copy waits in the queue behind the kernel, and the host waits for the copy.
  check(cudaMemcpy(host.c, c, c_bytes, cudaMemcpyDeviceToHost), "copying C from the GPU");
  check(cudaEventRecord(copied_back), "recording an event");

  // 5. Read the times, once the GPU has reached the last mark.
  wait_for_kernels();
  TripTimes seconds;
  seconds.copy_in = seconds_between(start, copied_in);
  seconds.kernel = seconds_between(copied_in, multiplied);
  seconds.copy_back = seconds_between(multiplied, copied_back);

  // 6. Free.
  check(cudaEventDestroy(start), "destroying an event");
  check(cudaEventDestroy(copied_in), "destroying an event");
  check(cudaEventDestroy(multiplied), "destroying an event");
  check(cudaEventDestroy(copied_back), "destroying an event");
  check(cudaFree(a), "freeing A");
  check(cudaFree(b), "freeing B");
  check(cudaFree(c), "freeing C");
  return seconds;
}

// The harness calls both for each type.
template void launch(KernelFunction<float>, const Tiling&, const Product<float>&);
template void launch(KernelFunction<double>, const Tiling&, const Product<double>&);
template void launch(KernelFunction<unsigned>, const Tiling&, const Product<unsigned>&);
template TripTimes multiply_on_gpu(KernelFunction<float>, const Tiling&, const Product<float>&);
template TripTimes multiply_on_gpu(KernelFunction<double>, const Tiling&, const Product<double>&);
template TripTimes multiply_on_gpu(KernelFunction<unsigned>, const Tiling&,
                                   const Product<unsigned>&);

#endif  // __CUDACC__

// For each size: fill A and B, check every element of each kernel's product, and only then time it.
// One launch is too rough a measure for a curve, so a kernel's time is the median of several, on
// matrices that stay on the GPU: see src/harness/sweep.cpp.
int main(int argc, char** argv) { return run_lab(argc, argv, BLOCK_SIZE); }

#endif  // BLOCK_SIZE
