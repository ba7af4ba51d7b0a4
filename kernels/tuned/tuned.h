// The fastest rung that uses only ordinary arithmetic.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/flag.cuh"
#include "kernels/tuned/choice.h"
#include "src/product/kernel_code.h"

namespace tuned {
inline namespace ON_THIS_DEVICE {

// How an earlier kernel asks for `tuned` as its fallback, with no trip to the host: it writes
// `number` to `flag`.
struct Request {
  std::uint64_t* flag = nullptr;
  std::uint64_t number = 0;

  __device__ __forceinline__ void make() const { *flag = number; }
  __device__ __forceinline__ bool is_made() const { return __ldcg(flag) == number; }
};

// One tile, compiled for this device.
struct Option {
  TileFacts tile;
  std::size_t partial_bytes;
  void (*queue)(const Operands&, const Schedule&, Request);
  decltype(&cycles_for) cost_rule = cycles_for;
};

struct Choice {
  const Option* option = nullptr;
  Schedule schedule{};
  double cycles = 0;

  std::size_t scratch_bytes() const { return schedule.sharing_blocks * option->partial_bytes; }

  // With a request, it does nothing unless that was made before the last kernel in the queue began.
  void queue(const Operands& operands, Request request = {}) const {
    option->queue(operands, schedule, request);
  }
};

const std::vector<Option>& options_for(Type type);

// The cheapest by the options' cost rules.
Choice choose_among(const std::vector<Option>& options, const Shape& shape);

inline Choice choose(Type type, const Shape& shape) {
  return choose_among(options_for(type), shape);
}

}  // namespace ON_THIS_DEVICE
}  // namespace tuned
