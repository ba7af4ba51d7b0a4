// What the lanes of a warp do together: barriers, shuffles, votes and sums. A part of cuda_shim.h.
#pragma once

namespace emulator::cuda {

__forceinline__ void __syncwarp(unsigned lanes = ~0U, SourceLine where = caller()) {
  wait_for_warp(lanes, where);
}

__forceinline__ unsigned __activemask(SourceLine where = caller()) {
  return converged_lanes(where);
}

// `source` counts within this lane's group of `width`. Outside the group, a lane keeps its value.
template <typename T>
__forceinline__ T shuffle(unsigned lanes, T value, int source, int width, SourceLine where) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t), "a shuffle moves at most 8 bytes");
  const int lane = place.rank % warpSize;
  const int from = source >= 0 && source < width ? lane - lane % width + source : lane;
  return same_bits<T>(exchange_in_warp(lanes, same_bits<std::uint64_t>(value), from, where));
}

template <typename T>
__forceinline__ T __shfl_sync(unsigned lanes, T value, int lane, int width = warpSize,
                              SourceLine at = caller()) {
  return shuffle(lanes, value, lane & (width - 1), width, at);
}

template <typename T>
__forceinline__ T __shfl_up_sync(unsigned lanes, T value, int by, int width = warpSize,
                                 SourceLine at = caller()) {
  return shuffle(lanes, value, place.rank % width - by, width, at);
}

template <typename T>
__forceinline__ T __shfl_down_sync(unsigned lanes, T value, int by, int width = warpSize,
                                   SourceLine at = caller()) {
  return shuffle(lanes, value, place.rank % width + by, width, at);
}

// A lane may read from an earlier group, but not from a later one.
template <typename T>
__forceinline__ T __shfl_xor_sync(unsigned lanes, T value, int bits, int width = warpSize,
                                  SourceLine at = caller()) {
  const int lane = place.rank % warpSize;
  const int other = (lane ^ bits) % warpSize;
  return shuffle(lanes, value, other / width > lane / width ? lane : other, warpSize, at);
}

__forceinline__ unsigned __ballot_sync(unsigned lanes, int vote, SourceLine at = caller()) {
  return lanes_offering(lanes, vote != 0, 1, at);
}

__forceinline__ int __any_sync(unsigned lanes, int vote, SourceLine at = caller()) {
  return __ballot_sync(lanes, vote, at) != 0;
}

__forceinline__ int __all_sync(unsigned lanes, int vote, SourceLine at = caller()) {
  return __ballot_sync(lanes, vote == 0, at) == 0;
}

template <typename T>
__forceinline__ unsigned __match_any_sync(unsigned lanes, T value, SourceLine at = caller()) {
  const auto bits = same_bits<std::uint64_t>(value);
  return lanes_offering(lanes, bits, bits, at);
}

// Every lane gets the same: the values of all that are left, combined in lane order.
template <typename T, typename Combine>
__forceinline__ T combine_in_warp(unsigned lanes, T value, Combine combine, SourceLine at) {
  const unsigned present = __ballot_sync(lanes, 1, at);
  T total = shuffle(lanes, value, __builtin_ctz(present), warpSize, at);
  for (unsigned rest = present & (present - 1); rest != 0; rest &= rest - 1) {
    total = combine(total, shuffle(lanes, value, __builtin_ctz(rest), warpSize, at));
  }
  return total;
}

#define DEFINE_REDUCTION(name, result)                                                   \
  template <typename T>                                                                  \
  __forceinline__ T name(unsigned lanes, T value, SourceLine at = caller()) {            \
    static_assert(std::is_integral_v<T>, "CUDA has this sum for int and unsigned only"); \
    return combine_in_warp(                                                              \
        lanes, value, [](T a, T b) -> T { return (result); }, at);                       \
  }
DEFINE_REDUCTION(__reduce_add_sync, a + b)
DEFINE_REDUCTION(__reduce_min_sync, min(a, b))
DEFINE_REDUCTION(__reduce_max_sync, max(a, b))
DEFINE_REDUCTION(__reduce_and_sync, (a & b))
DEFINE_REDUCTION(__reduce_or_sync, a | b)
DEFINE_REDUCTION(__reduce_xor_sync, a ^ b)
#undef DEFINE_REDUCTION

}  // namespace emulator::cuda
