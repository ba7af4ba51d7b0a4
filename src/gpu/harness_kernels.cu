#include "src/gpu/harness_kernels.h"

#include <algorithm>

#include "src/checking/cheap_sums.h"
#include "src/gpu/check.h"

namespace gpu {
namespace {

constexpr int THREADS = 256;
constexpr int BLOCKS = COMPARISON_PARTS;

__device__ std::int64_t first_index() { return blockIdx.x * THREADS + threadIdx.x; }

// The elements or tiles of one launch.
struct Piece {
  std::int64_t begin, end;
};

constexpr std::int64_t ELEMENTS_A_LAUNCH = 1 << 21;      // for each multiprocessor
constexpr std::int64_t OPERATIONS_A_LAUNCH = 1LL << 32;  // likewise: 0.07 s at 64 a nanosecond

template <typename Queue>
void in_pieces(std::int64_t count, std::int64_t for_each_multiprocessor, Queue queue) {
  const std::int64_t most = for_each_multiprocessor * attribute(cudaDevAttrMultiProcessorCount);
  for (std::int64_t begin = 0; begin < count; begin += most) {
    queue(Piece{begin, std::min(count, begin + most)});
  }
}

template <typename T>
__global__ void fill_allocation(checking::Fill fill, checking::Operand operand,
                                checking::Layout layout, Piece piece, T* allocation) {
  for (std::int64_t i = piece.begin + first_index(); i < piece.end; i += BLOCKS * THREADS) {
    allocation[i] = checking::initial_element<T>(fill, operand, layout, i);
  }
}

// The reference shares no code with the kernels that it judges. A thread owns 4 x 4 sums.
constexpr int SIDE = 16;
constexpr int OWNED = 4;
constexpr int TILE = SIDE * OWNED;

template <typename T, typename Sum>
__global__ void __launch_bounds__(THREADS)
    reference_product(Product<T> product, checking::Reference reference, int first_tile) {
  constexpr bool cheap = !std::is_same_v<Sum, checking::ReferenceSum<T>>;
  using Input = std::conditional_t<cheap, float, T>;
  __shared__ Input left[SIDE][TILE + 1];
  __shared__ Input right[SIDE][TILE];
  const int tile = first_tile + static_cast<int>(blockIdx.x);
  const Shape s = product.shape;
  const int tiles_across = (s.n + TILE - 1) / TILE;
  const int top = tile / tiles_across * TILE;
  const int side = tile % tiles_across * TILE;
  const int x = threadIdx.x % SIDE;
  const int y = threadIdx.x / SIDE;
  const bool owns_any = top + y < s.m && side + x < s.n;

  Sum sums[OWNED][OWNED];
  for (int k0 = 0; k0 < s.k; k0 += SIDE) {
    for (int i = 0; i < TILE; i += SIDE) {
      const int row = top + y + i;
      const int col = side + x + i;
      left[x][y + i] = row < s.m && k0 + x < s.k ? product.a[row * s.lda + k0 + x] : T{0};
      right[y][x + i] = col < s.n && k0 + y < s.k ? product.b[(k0 + y) * s.ldb + col] : T{0};
    }
    __syncthreads();
#pragma unroll 2
    for (int step = 0; owns_any && step < SIDE; ++step) {
#pragma unroll
      for (int i = 0; i < OWNED * OWNED; ++i) {
        sums[i / OWNED][i % OWNED].add(left[step][y + i / OWNED * SIDE],
                                       right[step][x + i % OWNED * SIDE]);
      }
    }
    if constexpr (cheap) {
      if ((k0 + SIDE) % checking::FOLD_TERMS == 0) {
#pragma unroll
        for (int i = 0; i < OWNED * OWNED; ++i) sums[i / OWNED][i % OWNED].fold();
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < OWNED * OWNED; ++i) {
    const int row = top + y + i / OWNED * SIDE;
    const int col = side + x + i % OWNED * SIDE;
    if (row >= s.m || col >= s.n) continue;
    reference.values[row * s.n + col] = sums[i / OWNED][i % OWNED].value();
    static_cast<T*>(reference.magnitudes)[row * s.n + col] = sums[i / OWNED][i % OWNED].magnitude;
  }
}

// `cost` is that of a term, in float operations.
template <typename Sum, typename T>
void queue_tiles(const Product<T>& product, const checking::Reference& reference, int cost) {
  const Shape& shape = product.shape;
  const int tiles = (shape.m + TILE - 1) / TILE * ((shape.n + TILE - 1) / TILE);
  const std::int64_t at_once = OPERATIONS_A_LAUNCH / (TILE * TILE) / cost / shape.k;
  in_pieces(tiles, std::max(at_once, std::int64_t{1}), [&](Piece piece) {
    const auto blocks = static_cast<unsigned>(piece.end - piece.begin);
    reference_product<T, Sum>
        <<<blocks, THREADS>>>(product, reference, static_cast<int>(piece.begin));
  });
}

template <typename T>
__global__ void compare_allocation(const T* allocation, checking::Layout layout,
                                   checking::Reference reference, Piece piece,
                                   checking::Comparison* parts) {
  __shared__ checking::Comparison of_thread[THREADS];
  checking::Comparison mine{};
  if (piece.begin > 0 && threadIdx.x == 0) mine = parts[blockIdx.x];
  for (std::int64_t i = piece.begin + first_index(); i < piece.end; i += BLOCKS * THREADS) {
    mine.judge(allocation, layout, reference, i);
  }
  of_thread[threadIdx.x] = mine;
  for (unsigned half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) of_thread[threadIdx.x].merge(of_thread[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) parts[blockIdx.x] = of_thread[0];
}

// Both kernels below store their result only under a condition that never holds, which the
// compiler cannot know: it has to keep the work.
__global__ void probe(float term, float* never) {
  constexpr int ADDITIONS = 80000;  // about 0.2 ms: long against the timer's resolution
  float sum = 0;
#pragma unroll 32
  for (int i = 0; i < ADDITIONS; ++i) sum += term;
  if (sum < 0) *never = sum;
}

__global__ void read_all(int4* zeros, std::int64_t count) {
  for (std::int64_t i = first_index(); i < count; i += BLOCKS * THREADS) {
    const int4 value = zeros[i];
    if ((value.x | value.y | value.z | value.w) != 0) zeros[i] = int4{};
  }
}

}  // namespace

void queue_fill(Type type, checking::Fill fill, checking::Operand operand,
                const checking::Layout& layout, void* allocation) {
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    in_pieces(layout.elements(), ELEMENTS_A_LAUNCH, [&](Piece piece) {
      fill_allocation<T>
          <<<BLOCKS, THREADS>>>(fill, operand, layout, piece, static_cast<T*>(allocation));
    });
  });
  check(cudaGetLastError(), "filling a matrix");
}

void queue_reference(const Operands& operands, const checking::Reference& reference,
                     int double_cost) {
  constexpr int COMPENSATED = 11;         // operations for a term
  const int in_double = 2 * double_cost;  // with the conversions
  with_type(operands.type, [&](auto zero) {
    using T = decltype(zero);
    const Product<T> product = operands.as<T>();
    if constexpr (std::is_integral_v<T>) {
      queue_tiles<checking::ReferenceSum<T>>(product, reference, 4);
    } else if (reference.exact) {
      queue_tiles<checking::WholeSum>(product, reference, 2);
    } else if constexpr (std::is_same_v<T, double>) {
      queue_tiles<checking::ReferenceSum<T>>(product, reference, COMPENSATED * double_cost);
    } else if (reference.moderate && COMPENSATED < in_double) {
      queue_tiles<checking::CompensatedSum>(product, reference, COMPENSATED);
    } else {
      queue_tiles<checking::ReferenceSum<T>>(product, reference, in_double);
    }
  });
  check(cudaGetLastError(), "computing the reference");
}

void queue_comparison(Type type, const void* allocation, const checking::Layout& layout,
                      const checking::Reference& reference, checking::Comparison* parts) {
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    in_pieces(layout.elements(), ELEMENTS_A_LAUNCH, [&](Piece piece) {
      compare_allocation<T>
          <<<BLOCKS, THREADS>>>(static_cast<const T*>(allocation), layout, reference, piece, parts);
    });
  });
  check(cudaGetLastError(), "comparing a product");
}

void queue_probe() {
  probe<<<1, 1>>>(1, nullptr);
  check(cudaGetLastError(), "probing the GPU's clock");
}

void queue_cache_flush(void* zeros, std::size_t bytes) {
  read_all<<<BLOCKS, THREADS>>>(static_cast<int4*>(zeros),
                                static_cast<std::int64_t>(bytes / sizeof(int4)));
  check(cudaGetLastError(), "flushing the cache");
}

}  // namespace gpu
