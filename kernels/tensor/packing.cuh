// The kernel that turns A and B into their packed form (packed.h). For float it also scales, splits
// and guards, for which each line's largest element is needed first. It also runs on the emulator.
#pragma once

#include <type_traits>

#include "kernels/common/async_copy.cuh"
#include "kernels/tensor/packed.h"
#include "kernels/tensor/split.cuh"
#include "kernels/tuned/tuned.h"

namespace tensor {
inline namespace ON_THIS_DEVICE {

// A block takes a patch of 32 lines by one stretch of k; a warp then takes a line at a time.
constexpr int PACKING_THREADS = 256;
constexpr int PACKING_WARPS = PACKING_THREADS / 32;
constexpr int PATCH_LINES = 32;
constexpr int TURNS = PATCH_LINES / PACKING_WARPS;
constexpr int LANE_ELEMENTS = STRETCH / 32;

// As many as Hopper's shared memory holds: every patch of a lab-sized product is then in one round.
#if __CUDA_ARCH__ == 900
#define PACKING_BLOCKS 6
#else
#define PACKING_BLOCKS 1
#endif

template <typename T>
struct Input {
  const T* elements;
  int lines, k, stride;
  Packed packed;
  volatile std::uint64_t* notes;  // [stretch][packed.lines], from note_largest; float only
  float* unscale;                 // [packed.lines]; float only

  HOST_DEVICE int stretches() const { return divide_up(k, STRETCH); }
  HOST_DEVICE int patches() const { return divide_up(lines, PATCH_LINES) * stretches(); }
};

template <typename T>
struct Inputs {
  Input<T> a, b;
  tuned::Request unsafe;  // made when the product must go to `tuned` instead

  int patches() const { return a.patches() + b.patches(); }
};

template <typename T>
class Patch {
 public:
  // A gap after every 32 elements, and an odd pitch, keep both directions free of bank conflicts.
  using Memory = T[PATCH_LINES][STRETCH + STRETCH / 32 + 1];

  // Loads that patch, A's first and then B's, with zeros past the edges.
  __device__ __forceinline__ Patch(const Inputs<T>& inputs, int number, Memory& memory)
      : memory_(memory), of_a_(number < inputs.a.patches()), input(of_a_ ? inputs.a : inputs.b) {
    first_line = (of_a_ ? number : number - inputs.a.patches()) / input.stretches() * PATCH_LINES;
    stretch = number % input.stretches();
    if (of_a_) {
      load<true>();
    } else {
      load<false>();
    }
    __syncthreads();
  }

  // One of the eight neighbours along k that this lane takes from the warp's line of that turn.
  __device__ __forceinline__ T mine(int turn, int i) const {
    return memory_[turn * PACKING_WARPS + warp][lane * LANE_ELEMENTS + lane / 4 + i];
  }

  __device__ __forceinline__ int line_of(int turn) const {
    return first_line + turn * PACKING_WARPS + warp;
  }

 private:
  // Lanes read neighbours in memory: along k in A, and across the lines in B.
  template <bool ALONG_K>
  __device__ __forceinline__ void load() {
    constexpr int LOADS = PATCH_LINES * STRETCH / PACKING_THREADS;
    const int first_k = stretch * STRETCH;
    const T* source =
        input.elements +
        (ALONG_K ? std::int64_t{first_line} * input.stride + first_k + warp * 32 + lane
                 : std::int64_t{first_k + warp * 32} * input.stride + first_line + lane);
    const int lines_left = input.lines - first_line;
    const int steps_left = input.k - first_k - warp * 32;
    const int inside =
        ALONG_K ? (lane < steps_left ? lines_left : 0) : (lane < lines_left ? steps_left : 0);
#pragma unroll
    for (int i = 0; i < LOADS; ++i, source += input.stride) {
      // The inputs are read only once, and should leave L2 to their packed form.
      start_last_copy(&memory_[ALONG_K ? i : lane][warp * 33 + (ALONG_K ? lane : i)], source,
                      i < inside);
    }
    finish_copies();
  }

  Memory& memory_;
  bool of_a_;

 public:
  const Input<T> input;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  // What is done once for a line is done for all the warp's lines at once, by eight lanes each.
  const int own_turn = lane / (32 / TURNS);
  int first_line, stretch;
};

template <typename Combine>
__device__ __forceinline__ unsigned across_warp(unsigned value, Combine combine) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

__device__ __forceinline__ unsigned largest_in_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0U, value);
#else
  return across_warp(value, [](unsigned x, unsigned y) { return max(x, y); });
#endif
}

__device__ __forceinline__ unsigned total_in_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0U, value);
#else
  return across_warp(value, [](unsigned x, unsigned y) { return x + y; });
#endif
}

// Tells the other blocks the exponent of each line's largest element in this patch. A note is the
// launch's number plus the exponent, so it is its own flag. Only a line of zeros notes 0.
__device__ __forceinline__ void note_largest(const Patch<float>& patch, std::uint64_t launch) {
  unsigned own = 0;
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn) {
    unsigned largest = 0;
#pragma unroll
    for (int i = 0; i < LANE_ELEMENTS; ++i) {
      largest = max(largest, magnitude_bits(patch.mine(turn, i)));
    }
    largest = largest_in_warp(largest);
    if (turn == patch.own_turn) own = largest;
  }
  const int line = patch.line_of(patch.own_turn);
  if (patch.lane % 8 == 0 && line < patch.input.lines) {
    patch.input.notes[patch.stretch * patch.input.packed.lines + line] =
        launch + (own == 0 ? 0 : max(own >> 23, 1U));
  }
}

// Waits for the notes on line number `lane` from this warp's share of the stretches.
__device__ __forceinline__ unsigned read_notes(const Patch<float>& patch, std::uint64_t launch) {
  const Input<float>& input = patch.input;
  const int at = min(patch.first_line + patch.lane, input.lines - 1);
  unsigned largest = 0;
#pragma unroll 1
  for (int stretch = patch.warp; stretch < input.stretches(); stretch += PACKING_WARPS) {
    std::uint64_t exponent;
    do {
      exponent = input.notes[stretch * input.packed.lines + at] - launch;
    } while (exponent > 255);
    largest = max(largest, static_cast<unsigned>(exponent) << 23);
  }
  return largest;
}

// Four lanes hold a slice. A store is quickest if it fills whole lines of the cache, so eight lanes
// together write their first slice, and then their second. These are a lane's two places for the
// warp's first line; null past the end of k.
struct Targets {
  uint4 *first, *second;
};

__device__ __forceinline__ Targets targets_of(const Patch<float>& patch) {
  const Packed& packed = patch.input.packed;
  const auto in_slice = [&](int step) {
    if (step >= packed.steps) return static_cast<uint4*>(nullptr);
    return reinterpret_cast<uint4*>(packed.byte(patch.line_of(0), step, patch.lane % 8 * 16));
  };
  const int step = patch.stretch * (STRETCH / SLICE_ELEMENTS) + patch.lane / 8 * 2;
  return {in_slice(step), in_slice(step + 1)};
}

// Packs the warp's line of that turn, and gives how many of its elements are small.
__device__ __forceinline__ unsigned pack_line(const Patch<float>& patch, int turn, float scale,
                                              Targets targets) {
  const bool holds_first = patch.lane % 8 < 4;
  unsigned first[4], second[4];
  float small = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const float x = patch.mine(turn, 2 * i) * scale;
    const float y = patch.mine(turn, 2 * i + 1) * scale;
    small += fabsf(x) < SMALL ? 1.0F : 0.0F;
    small += fabsf(y) < SMALL ? 1.0F : 0.0F;
    const HalfPair high = round_to_halves(x, y);
    const unsigned low = round_to_halves(high.first_rest, high.second_rest).bits;
    const unsigned theirs = __shfl_xor_sync(~0U, holds_first ? low : high.bits, 4);
    first[i] = holds_first ? high.bits : theirs;
    second[i] = holds_first ? theirs : low;
  }
  const auto store = [&](uint4* target, const unsigned(&words)[4]) {
    if (target == nullptr || patch.line_of(turn) >= patch.input.lines) return;
    target[turn * PACKING_WARPS * SLICE_BYTES / sizeof(uint4)] =
        make_uint4(words[0], words[1], words[2], words[3]);
  };
  store(targets.first, first);
  store(targets.second, second);
  return total_in_warp(static_cast<unsigned>(small));
}

// Packs the warp's lines, and gives whether this lane's own is safe. That one's largest is given.
__device__ __forceinline__ bool pack_lines(const Patch<float>& patch, unsigned largest) {
  const Input<float>& input = patch.input;
  const LineScale scale = scale_for(largest);
  const Targets targets = targets_of(patch);
  int small = 0;
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn) {
    const unsigned count = pack_line(patch, turn, __shfl_sync(~0U, scale.scale, 8 * turn), targets);
    if (turn == patch.own_turn) small = static_cast<int>(count);
  }
  const int line = patch.line_of(patch.own_turn);
  if (line >= input.lines) return true;
  if (patch.stretch == 0 && patch.lane % 8 == 0) input.unscale[line] = scale.unscale;

  small -= max(0, STRETCH - (input.k - patch.stretch * STRETCH));  // the zeros past the edge
  const bool dense = small * STRETCH <= MOST_SMALL_IN_A_STRETCH * min(input.k, STRETCH);
  return scale.in_range && (dense || largest == 0);
}

__device__ __forceinline__ void pack_lines(const Patch<unsigned>& patch) {
  const int first_k = patch.stretch * STRETCH + patch.lane * LANE_ELEMENTS;
  const int step = first_k / SLICE_ELEMENTS;
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn) {
    if (step >= patch.input.packed.steps || patch.line_of(turn) >= patch.input.lines) return;
#pragma unroll
    for (int place = 0; place < 4; ++place) {
      unsigned words[2] = {};
#pragma unroll
      for (int i = 0; i < LANE_ELEMENTS; ++i) {
        words[i / 4] |= (patch.mine(turn, i) >> (8 * place) & 0xFF) << (i % 4 * 8);
      }
      const int offset = place * SLICE_ELEMENTS + first_k % SLICE_ELEMENTS;
      *reinterpret_cast<uint2*>(patch.input.packed.byte(patch.line_of(turn), step, offset)) =
          make_uint2(words[0], words[1]);
    }
  }
}

// The blocks along a line exchange notes while they hold their patches, so the inputs are read
// once. That needs them all on the card together; where they cannot be, the notes get a launch of
// their own.
enum class Pass { notes, slices, both };

template <typename T>
__global__ void __launch_bounds__(PACKING_THREADS, PACKING_BLOCKS)
    pack(Inputs<T> inputs, [[maybe_unused]] Pass pass) {
  __shared__ typename Patch<T>::Memory memory;
  wait_for_earlier_kernels();
  const Patch<T> patch(inputs, blockIdx.x, memory);

  [[maybe_unused]] __shared__ unsigned of_warps[PATCH_LINES][PACKING_WARPS + 1];
  if constexpr (std::is_same_v<T, float>) {
    if (pass != Pass::slices) note_largest(patch, inputs.unsafe.number);
    if (pass == Pass::notes) return;
    of_warps[patch.lane][patch.warp] = read_notes(patch, inputs.unsafe.number);
    __syncthreads();
    unsigned largest = of_warps[patch.own_turn * PACKING_WARPS + patch.warp][patch.lane % 8];
#pragma unroll
    for (int apart = 4; apart > 0; apart /= 2)
      largest = max(largest, __shfl_xor_sync(~0U, largest, apart));
    if (!pack_lines(patch, largest)) inputs.unsafe.make();
  } else {
    pack_lines(patch);
  }
}

template <typename T>
void queue_packing(const Inputs<T>& inputs) {
  static const int together =
      BLOCKS_RUN_TOGETHER ? resident_blocks(pack<T>, PACKING_THREADS, 0) : 1;
  const Launch how{inputs.patches(), PACKING_THREADS};
  if (std::is_same_v<T, unsigned> || inputs.a.stretches() <= together / 2) {
    return queue_kernel(pack<T>, how, inputs, Pass::both);
  }
  queue_kernel(pack<T>, how, inputs, Pass::notes);
  queue_kernel(pack<T>, how, inputs, Pass::slices);
}

}  // namespace ON_THIS_DEVICE
}  // namespace tensor
