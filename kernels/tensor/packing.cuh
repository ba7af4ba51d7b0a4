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

  // One of the eight neighbours along k that this lane takes from a line of the patch.
  __device__ __forceinline__ T mine(int line, int i) const {
    return memory_[line][lane * LANE_ELEMENTS + lane / 4 + i];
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
    const auto line_of = [&](int i) { return ALONG_K ? i : lane; };
    const auto step_of = [&](int i) { return ALONG_K ? warp * 32 + lane : warp * 32 + i; };
#pragma unroll
    for (int i = 0; i < LOADS; ++i, source += input.stride) {
      const int line = first_line + line_of(i);
      const int step = first_k + step_of(i);
      // The inputs are read only once, and should leave L2 to their packed form.
      start_last_copy(&memory_[line_of(i)][step_of(i) + warp], source,
                      line < input.lines && step < input.k);
    }
    finish_copies();
  }

  Memory& memory_;
  bool of_a_;

 public:
  const Input<T> input;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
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
#pragma unroll
  for (int turn = 0; turn < PATCH_LINES; turn += PACKING_WARPS) {
    const int line = turn + patch.warp;
    unsigned largest = 0;
#pragma unroll
    for (int i = 0; i < LANE_ELEMENTS; ++i) {
      largest = max(largest, magnitude_bits(patch.mine(line, i)));
    }
    largest = largest_in_warp(largest);
    const int at = patch.first_line + line;
    if (patch.lane == 0 && at < patch.input.lines) {
      patch.input.notes[patch.stretch * patch.input.packed.lines + at] =
          launch + (largest == 0 ? 0 : max(largest >> 23, 1U));
    }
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

// Packs one line of the patch, and gives whether it is safe.
__device__ __forceinline__ bool pack_line(const Patch<float>& patch, int line, unsigned largest) {
  const Input<float>& input = patch.input;
  const int at = patch.first_line + line;
  const LineScale scale = scale_for(largest);
  if (patch.stretch == 0 && patch.lane == 0) input.unscale[at] = scale.unscale;

  const int first_k = patch.stretch * STRETCH + patch.lane * LANE_ELEMENTS;
  unsigned high[4];
  unsigned low[4];
  unsigned small = 0;
#pragma unroll
  for (int i = 0; i < LANE_ELEMENTS; i += 2) {
    const float first = patch.mine(line, i) * scale.scale;
    const float second = patch.mine(line, i + 1) * scale.scale;
    small += (fabsf(first) < SMALL && first_k + i < input.k) +
             (fabsf(second) < SMALL && first_k + i + 1 < input.k);
    const HalfPair pair = round_to_halves(first, second);
    high[i / 2] = pair.bits;
    low[i / 2] = round_to_halves(pair.first_rest, pair.second_rest).bits;
  }

  const int step = first_k / SLICE_ELEMENTS;
  if (step < input.packed.steps) {
    const int offset = first_k % SLICE_ELEMENTS * 2;
    *reinterpret_cast<uint4*>(input.packed.byte(at, step, offset)) =
        make_uint4(high[0], high[1], high[2], high[3]);
    *reinterpret_cast<uint4*>(input.packed.byte(at, step, offset + SLICE_BYTES / 2)) =
        make_uint4(low[0], low[1], low[2], low[3]);
  }
  const bool dense = static_cast<int>(total_in_warp(small)) * STRETCH <=
                     MOST_SMALL_IN_A_STRETCH * min(input.k, STRETCH);
  return scale.in_range && (dense || largest == 0);
}

__device__ __forceinline__ void pack_line(const Patch<unsigned>& patch, int line) {
  const int first_k = patch.stretch * STRETCH + patch.lane * LANE_ELEMENTS;
  const int step = first_k / SLICE_ELEMENTS;
  if (step >= patch.input.packed.steps) return;
#pragma unroll
  for (int place = 0; place < 4; ++place) {
    unsigned words[2] = {};
#pragma unroll
    for (int i = 0; i < LANE_ELEMENTS; ++i) {
      words[i / 4] |= (patch.mine(line, i) >> (8 * place) & 0xFF) << (i % 4 * 8);
    }
    const int offset = place * SLICE_ELEMENTS + first_k % SLICE_ELEMENTS;
    *reinterpret_cast<uint2*>(patch.input.packed.byte(patch.first_line + line, step, offset)) =
        make_uint2(words[0], words[1]);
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

  [[maybe_unused]] __shared__ unsigned largest[PATCH_LINES][PACKING_WARPS + 1];
  if constexpr (std::is_same_v<T, float>) {
    if (pass != Pass::slices) note_largest(patch, inputs.unsafe.number);
    if (pass == Pass::notes) return;
    largest[patch.lane][patch.warp] = read_notes(patch, inputs.unsafe.number);
    __syncthreads();
  }
#pragma unroll
  for (int turn = 0; turn < PATCH_LINES; turn += PACKING_WARPS) {
    const int line = turn + patch.warp;
    if (patch.first_line + line >= patch.input.lines) return;
    if constexpr (std::is_same_v<T, float>) {
      const unsigned of_line = largest_in_warp(largest[line][patch.lane % PACKING_WARPS]);
      if (!pack_line(patch, line, of_line)) inputs.unsafe.make();
    } else {
      pack_line(patch, line);
    }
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
