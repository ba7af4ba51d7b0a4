// What a trace is made of: the requests that a block's warps make of its arrays.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "src/emulator/array.h"

namespace profile {

using emulator::Space;
using emulator::WARP_SIZE;

constexpr int MOST_THREADS = 1024;  // of a block

template <typename Integer>
constexpr Integer divide_up(Integer amount, Integer part) {
  return amount / part + (amount % part != 0 ? 1 : 0);
}

struct TracedArray {
  std::string name;
  Space space = Space::global;
  int element_bytes = 0;
  std::int64_t bytes = 0;
  int row_bytes = 0;        // of a shared array; a flat one has no rows
  bool is_dynamic = false;  // it is extern __shared__
  const void* start = nullptr;
};

// One load or store in the kernel's source, of one array.
struct AccessSite {
  const void* code;
  int array;  // among Tracer::arrays()
  bool is_shared;
  int width;  // bytes for each lane
  bool is_store;
  bool is_plain;  // neither volatile, atomic nor asynchronous, so the compiler may move it
  bool is_async;
  bool is_struct = false;
};

constexpr std::int64_t IDLE = -1;
using Offsets = std::array<std::int64_t, WARP_SIZE>;  // bytes from an array's start, or IDLE

// The i-th visits of a warp's lanes to one site, since the last barrier.
struct Request {
  int site;
  int visit;
  int width;
  Offsets offsets;

  bool operator==(const Request& other) const {
    return site == other.site && width == other.width && offsets == other.offsets;
  }
};

// What a block does between two barriers.
struct Phase {
  std::vector<std::vector<Request>> warps;  // each in the order of the program
  int shuffles = 0;                         // of whole warps
  bool goes_on = false;                     // a long one comes in parts, a few warps in each

  bool operator==(const Phase& other) const {
    return warps == other.warps && shuffles == other.shuffles && goes_on == other.goes_on;
  }
};

// Keeps the start of a block's trace, with every warp in it.
class TraceSample {
 public:
  void add(const Phase& phase);
  bool is_full() const;

  std::vector<Phase> phases;

 private:
  std::size_t requests_ = 0;
  bool is_inside_phase_ = false;
};

}  // namespace profile
