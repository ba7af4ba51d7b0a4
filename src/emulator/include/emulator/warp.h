// What the lanes of a warp do together: barriers, shuffles, votes and sums. A part of
// cuda_runtime.h.
#pragma once

inline namespace emulated {

__forceinline__ void __syncwarp(unsigned lanes = ~0U,
                                emulator::SourceLine where = emulator::caller()) {
  emulator::wait_for_warp(lanes, where);
}

__forceinline__ unsigned __activemask(emulator::SourceLine where = emulator::caller()) {
  return emulator::converged_lanes(where);
}

// `source` counts within this lane's group of `width`. Outside the group, a lane keeps its value.
template <typename T>
__forceinline__ T __shuffle(unsigned lanes, T value, int source, int width,
                            emulator::SourceLine where) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t), "a shuffle moves at most 8 bytes");
  const int lane = emulator::place.rank % warpSize;
  const int from = source >= 0 && source < width ? lane - lane % width + source : lane;
  return emulator::same_bits<T>(emulator::exchange_in_warp(
      lanes, emulator::same_bits<std::uint64_t>(value), sizeof(T), from, where));
}

template <typename T>
__forceinline__ T __shfl_sync(unsigned lanes, T value, int lane, int width = warpSize,
                              emulator::SourceLine at = emulator::caller()) {
  return __shuffle(lanes, value, lane & (width - 1), width, at);
}

template <typename T>
__forceinline__ T __shfl_up_sync(unsigned lanes, T value, int by, int width = warpSize,
                                 emulator::SourceLine at = emulator::caller()) {
  return __shuffle(lanes, value, emulator::place.rank % width - by, width, at);
}

template <typename T>
__forceinline__ T __shfl_down_sync(unsigned lanes, T value, int by, int width = warpSize,
                                   emulator::SourceLine at = emulator::caller()) {
  return __shuffle(lanes, value, emulator::place.rank % width + by, width, at);
}

// A lane may read from an earlier group, but not from a later one.
template <typename T>
__forceinline__ T __shfl_xor_sync(unsigned lanes, T value, int bits, int width = warpSize,
                                  emulator::SourceLine at = emulator::caller()) {
  const int lane = emulator::place.rank % warpSize;
  const int other = (lane ^ bits) % warpSize;
  return __shuffle(lanes, value, other / width > lane / width ? lane : other, warpSize, at);
}

__forceinline__ unsigned __ballot_sync(unsigned lanes, int vote,
                                       emulator::SourceLine at = emulator::caller()) {
  return emulator::lanes_offering(lanes, vote != 0, 1, at);
}

__forceinline__ int __any_sync(unsigned lanes, int vote,
                               emulator::SourceLine at = emulator::caller()) {
  return __ballot_sync(lanes, vote, at) != 0;
}

__forceinline__ int __all_sync(unsigned lanes, int vote,
                               emulator::SourceLine at = emulator::caller()) {
  return __ballot_sync(lanes, vote == 0, at) == 0;
}

template <typename T>
__forceinline__ unsigned __match_any_sync(unsigned lanes, T value,
                                          emulator::SourceLine at = emulator::caller()) {
  const auto bits = emulator::same_bits<std::uint64_t>(value);
  return emulator::lanes_offering(lanes, bits, bits, at);
}

// Every lane gets the same: the values of all that are left, combined in lane order.
template <typename T, typename Combine>
__forceinline__ T __combine_in_warp(unsigned lanes, T value, Combine combine,
                                    emulator::SourceLine at) {
  const unsigned present = __ballot_sync(lanes, 1, at);
  T total = __shuffle(lanes, value, __builtin_ctz(present), warpSize, at);
  for (unsigned rest = present & (present - 1); rest != 0; rest &= rest - 1) {
    total = combine(total, __shuffle(lanes, value, __builtin_ctz(rest), warpSize, at));
  }
  return total;
}

#define EMULATOR_REDUCTION(name, result)                                                          \
  template <typename T>                                                                           \
  __forceinline__ T name(unsigned lanes, T value, emulator::SourceLine at = emulator::caller()) { \
    static_assert(std::is_integral_v<T>, "CUDA has this sum for int and unsigned only");          \
    return __combine_in_warp(                                                                     \
        lanes, value, [](T a, T b) -> T { return (result); }, at);                                \
  }
EMULATOR_REDUCTION(__reduce_add_sync, a + b)
EMULATOR_REDUCTION(__reduce_min_sync, min(a, b))
EMULATOR_REDUCTION(__reduce_max_sync, max(a, b))
EMULATOR_REDUCTION(__reduce_and_sync, (a & b))
EMULATOR_REDUCTION(__reduce_or_sync, a | b)
EMULATOR_REDUCTION(__reduce_xor_sync, a ^ b)
#undef EMULATOR_REDUCTION

}  // namespace emulated
