// What a kernel needs to know of the harness: the product to compute and how blocks cover it.
#pragma once

// A is m x k, B is k x n and C is m x n, stored by rows. A row starts lda, ldb or ldc elements
// after the one before it. No matrix spans 2^31 elements, so row * stride + column fits an int.
struct Shape {
  int m, n, k;
  int lda, ldb, ldc;
};

// C = A x B. T is float, double or unsigned (the lab's `int`, exact modulo 2^32).
template <typename T>
struct Product {
  const T* a;
  const T* b;
  T* c;
  Shape shape;
};

// The signature of every plain kernel: one that is a single launch over a grid of tiles.
template <typename T>
using KernelFunction = void (*)(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                                int ldc);

// How one block of a plain kernel covers C.
struct Tiling {
  int threads_x, threads_y;
  int rows, cols;             // the tile of C that one block computes
  int depth = 1;              // how much of k it takes in one step
  bool x_along_rows = false;  // whether blockIdx.x counts rows of tiles rather than columns
  int shared_bytes = 0;       // for a block's extern __shared__ array
};

// Blocks in each direction.
struct Grid {
  int x, y;
};

constexpr int MAX_BLOCK_THREADS = 1024;
constexpr int MAX_GRID_Y = 65535;

// Defined in matmul.cu.
Grid grid_for(const Tiling& tiling, int m, int n);
template <typename T>
void launch(KernelFunction<T> kernel, const Tiling& tiling, const Product<T>& product);
void wait_for_kernels();
