// Runs one block of a kernel's traced copy, and gathers its memory accesses into warps' requests.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "src/emulator/emulator.h"
#include "src/product/kernel_code.h"

namespace explain {

enum class Memory { a, b, c, shared };
constexpr int MEMORY_COUNT = 4;

struct TracedArray {
  std::string name;
  Memory memory;
  int element_bytes;
  // Of shared memory only. A flat array has no rows.
  int bytes, row_bytes;
};

// One load or store in the kernel's source, of one array.
struct AccessSite {
  const void* code;
  int array;  // among Tracer::arrays()
  Memory memory;
  int width;  // bytes for each lane
  bool is_store;
  bool is_plain;  // neither volatile, atomic nor asynchronous, so the compiler may move it
  bool is_async;
};

constexpr std::int64_t IDLE = -1;
using Offsets =
    std::array<std::int64_t, emulator::WARP_SIZE>;  // bytes from an array's start, or IDLE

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

  bool operator==(const Phase& other) const {
    return warps == other.warps && shuffles == other.shuffles;
  }
};

class Tracer {
 public:
  Tracer(const KernelCode& traced, Type type) : code_(traced), type_(type) {}

  // A trial is of a shape that nobody asked for, so a kernel that hangs is given up on sooner.
  enum class Run { asked, trial };

  // Traces the block that computes one tile of C. Throws KernelFault.
  void trace(const Shape& shape, int tile_row, int tile_col, Run run,
             const std::function<void(Phase&)>& report);

  const KernelCode& code() const { return code_; }
  Type type() const { return type_; }

  // All that any trace has met so far.
  const std::vector<AccessSite>& sites() const { return sites_; }
  const std::vector<TracedArray>& arrays() const { return arrays_; }
  int shared_bytes() const;  // static and dynamic

 private:
  class Recorder;

  // A fresh page costs as much as a hundred accesses, so a matrix serves while its stride does.
  struct Matrix {
    std::shared_ptr<void> memory;
    std::size_t rows = 0;
    int stride = 0;
  };

  void* room_in(Matrix& matrix, int rows, int stride) const;

  KernelCode code_;
  Type type_;
  std::vector<AccessSite> sites_;
  std::vector<TracedArray> arrays_;
  Matrix a_, b_, c_;
  Phase phase_;  // kept for its memory
};

}  // namespace explain
