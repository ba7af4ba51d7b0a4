// Stands in for CUDA's header: the block and its tiles, with their sums and asynchronous copies.
#pragma once

#include "cuda_runtime.h"

// The inner namespaces keep these apart from CUDA's own when both are in one program.
namespace cuda {
inline namespace emulated {

template <std::size_t ALIGNMENT>
struct aligned_size_t {
  __forceinline__ explicit constexpr aligned_size_t(std::size_t bytes) : value(bytes) {}
  __forceinline__ constexpr operator std::size_t() const { return value; }
  std::size_t value;
};

// The size of the pieces in which a copy is made, which their addresses must be multiples of.
template <typename T, typename Size>
inline constexpr std::size_t PIECE = alignof(std::conditional_t<std::is_void_v<T>, char, T>);
template <typename T, std::size_t ALIGNMENT>
inline constexpr std::size_t PIECE<T, aligned_size_t<ALIGNMENT>> = ALIGNMENT < 16 ? ALIGNMENT : 16;

template <typename Group, typename T, typename Size>
__forceinline__ void copy_together(const Group& group, T* target, const void* source, Size size) {
  constexpr std::size_t piece = PIECE<T, Size>;
  const std::size_t bytes = size;
  for (std::size_t at = group.thread_rank() * piece; at < bytes; at += group.size() * piece) {
    emulator::start_async_copy(emulator::IS_TRACED, reinterpret_cast<char*>(target) + at,
                               static_cast<const char*>(source) + at, min(piece, bytes - at),
                               piece);
  }
}

}  // namespace emulated
}  // namespace cuda

namespace cooperative_groups {
inline namespace emulated {

using emulator::caller;
using emulator::SourceLine;

// The block, or neighbouring threads in it.
class thread_group {
 public:
  __forceinline__ thread_group(unsigned size, bool is_block) : size_(size), is_block_(is_block) {}

  __forceinline__ unsigned size() const { return size_; }
  __forceinline__ unsigned num_threads() const { return size_; }
  __forceinline__ unsigned thread_rank() const { return emulator::place.rank % size_; }

  __forceinline__ void sync(SourceLine at = caller()) const {
    if (is_block_) return __syncthreads(at);
    __syncwarp(lanes(at), at);
  }

  __forceinline__ unsigned first_lane() const {
    return emulator::place.rank % warpSize / size_ * size_;
  }
  __forceinline__ unsigned lanes(SourceLine at) const {
    if (size_ > warpSize) emulator::lacks(emulator::Lack::wide_tiles, at);
    return ~0U >> (warpSize - size_) << first_lane();
  }

 private:
  unsigned size_;
  bool is_block_;
};

class thread_block : public thread_group {
 public:
  __forceinline__ thread_block() : thread_group(size(), true) {}

  static __forceinline__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static __forceinline__ unsigned num_threads() { return size(); }
  static __forceinline__ unsigned thread_rank() { return emulator::place.rank; }
  static __forceinline__ dim3 group_index() { return blockIdx; }
  static __forceinline__ dim3 thread_index() { return threadIdx; }
  static __forceinline__ dim3 group_dim() { return blockDim; }
  static __forceinline__ dim3 dim_threads() { return blockDim; }
  static __forceinline__ void sync(SourceLine at = caller()) { __syncthreads(at); }
};

template <unsigned SIZE, typename Parent = void>
class thread_block_tile : public thread_group {
 public:
  __forceinline__ explicit thread_block_tile(unsigned parent_size)
      : thread_group(SIZE, false), parent_size_(parent_size) {}
  template <typename Other>
  __forceinline__ thread_block_tile(const thread_block_tile<SIZE, Other>& other)
      : thread_block_tile(other.meta_group_size() * SIZE) {}

  static __forceinline__ constexpr unsigned size() { return SIZE; }
  static __forceinline__ constexpr unsigned num_threads() { return SIZE; }
  __forceinline__ unsigned meta_group_size() const { return (parent_size_ + SIZE - 1) / SIZE; }
  __forceinline__ unsigned meta_group_rank() const {
    return emulator::place.rank % parent_size_ / SIZE;
  }

  template <typename T>
  __forceinline__ T shfl(T value, int lane, SourceLine at = caller()) const {
    return __shfl_sync(lanes(at), value, lane, SIZE, at);
  }
  template <typename T>
  __forceinline__ T shfl_up(T value, int by, SourceLine at = caller()) const {
    return __shfl_up_sync(lanes(at), value, by, SIZE, at);
  }
  template <typename T>
  __forceinline__ T shfl_down(T value, int by, SourceLine at = caller()) const {
    return __shfl_down_sync(lanes(at), value, by, SIZE, at);
  }
  template <typename T>
  __forceinline__ T shfl_xor(T value, int bits, SourceLine at = caller()) const {
    return __shfl_xor_sync(lanes(at), value, bits, SIZE, at);
  }

  __forceinline__ unsigned ballot(int vote, SourceLine at = caller()) const {
    return __ballot_sync(lanes(at), vote, at) >> first_lane();
  }
  __forceinline__ int any(int vote, SourceLine at = caller()) const {
    return __any_sync(lanes(at), vote, at);
  }
  __forceinline__ int all(int vote, SourceLine at = caller()) const {
    return __all_sync(lanes(at), vote, at);
  }

 private:
  unsigned parent_size_;
};

// The lanes of a warp that reach one line together.
class coalesced_group {
 public:
  __forceinline__ explicit coalesced_group(unsigned lanes) : lanes_(lanes) {}

  __forceinline__ unsigned size() const { return __popc(lanes_); }
  __forceinline__ unsigned num_threads() const { return size(); }
  __forceinline__ unsigned thread_rank() const {
    return __popc(lanes_ & ((1U << emulator::place.rank % warpSize) - 1));
  }
  __forceinline__ void sync(SourceLine at = caller()) const { __syncwarp(lanes_, at); }
  __forceinline__ int any(int vote, SourceLine at = caller()) const {
    return __any_sync(lanes_, vote, at);
  }
  __forceinline__ int all(int vote, SourceLine at = caller()) const {
    return __all_sync(lanes_, vote, at);
  }

  template <typename T>
  __forceinline__ T shfl(T value, unsigned rank, SourceLine at = caller()) const {
    unsigned rest = lanes_;
    for (rank %= size(); rank > 0; --rank) rest &= rest - 1;
    return __shfl_sync(lanes_, value, __builtin_ctz(rest), warpSize, at);
  }
  template <typename T>
  __forceinline__ T shfl_up(T value, unsigned by, SourceLine at = caller()) const {
    return shfl(value, thread_rank() - (thread_rank() >= by ? by : 0), at);
  }
  template <typename T>
  __forceinline__ T shfl_down(T value, unsigned by, SourceLine at = caller()) const {
    return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0), at);
  }

 private:
  unsigned lanes_;
};

__forceinline__ coalesced_group coalesced_threads(SourceLine at = caller()) {
  return coalesced_group(__activemask(at));
}

struct grid_group {
  static __forceinline__ unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  static __forceinline__ unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __forceinline__ unsigned long long size() { return num_blocks() * thread_block::size(); }
  static __forceinline__ unsigned long long num_threads() { return size(); }
  static __forceinline__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __forceinline__ void sync(SourceLine at = caller()) {
    emulator::lacks(emulator::Lack::grid_barriers, at);
  }
};

__forceinline__ thread_block this_thread_block() { return {}; }
__forceinline__ grid_group this_grid() { return {}; }
__forceinline__ thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }

template <unsigned SIZE, typename Parent>
__forceinline__ thread_block_tile<SIZE, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<SIZE, Parent>(parent.size());
}

__forceinline__ thread_group tiled_partition(const thread_group& /*parent*/, unsigned size) {
  return {size, false};
}

template <typename Group>
__forceinline__ void sync(const Group& group, SourceLine at = caller()) {
  group.sync(at);
}

#define EMULATOR_OPERATION(name, result)                              \
  template <typename T>                                               \
  struct name {                                                       \
    __forceinline__ T operator()(T a, T b) const { return (result); } \
  };
EMULATOR_OPERATION(plus, a + b)
EMULATOR_OPERATION(less, b < a ? b : a)
EMULATOR_OPERATION(greater, a < b ? b : a)
EMULATOR_OPERATION(bit_and, (a & b))
EMULATOR_OPERATION(bit_or, a | b)
EMULATOR_OPERATION(bit_xor, a ^ b)
#undef EMULATOR_OPERATION

template <typename Tile, typename T, typename Operation>
__forceinline__ T reduce(const Tile& tile, T value, Operation operation, SourceLine at = caller()) {
  for (int by = tile.size() / 2; by > 0; by /= 2) {
    value = operation(value, tile.shfl_xor(value, by, at));
  }
  return value;
}

template <typename Tile, typename T, typename Operation = plus<T>>
__forceinline__ T inclusive_scan(const Tile& tile, T value, Operation operation = {},
                                 SourceLine at = caller()) {
  for (unsigned by = 1; by < tile.size(); by *= 2) {
    const T before = tile.shfl_up(value, by, at);
    if (tile.thread_rank() >= by) value = operation(before, value);
  }
  return value;
}

template <typename T, typename Operation>
__forceinline__ T reduce(const coalesced_group& group, T value, Operation operation,
                         SourceLine at = caller()) {
  return group.shfl(inclusive_scan(group, value, operation, at), group.size() - 1, at);
}

template <typename Tile, typename T, typename Operation = plus<T>>
__forceinline__ T exclusive_scan(const Tile& tile, T value, Operation operation = {},
                                 SourceLine at = caller()) {
  const T before = tile.shfl_up(inclusive_scan(tile, value, operation, at), 1, at);
  return tile.thread_rank() == 0 ? T{} : before;
}

template <typename Group, typename T, typename Size>
__forceinline__ void memcpy_async(const Group& group, T* target, const T* source, Size bytes) {
  cuda::copy_together(group, target, source, bytes);
  emulator::commit_async_copies();
}

template <typename Group, typename T>
__forceinline__ void memcpy_async(const Group& group, T* target, std::size_t room, const T* source,
                                  std::size_t count) {
  memcpy_async(group, target, source, min(room, count) * sizeof(T));
}

template <unsigned BATCHES, typename Group>
__forceinline__ void wait_prior(const Group& group, SourceLine at = caller()) {
  emulator::wait_for_async_copies(BATCHES);
  group.sync(at);
}

template <typename Group>
__forceinline__ void wait(const Group& group, SourceLine at = caller()) {
  wait_prior<0>(group, at);
}

}  // namespace emulated
}  // namespace cooperative_groups
