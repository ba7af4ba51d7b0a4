// Counts a whole launch of any shape, in a time that hardly grows with the shape.
//
// Sectors, lines and banks repeat every 128 bytes, so one real block of each kind stands for all
// that are aligned as it is. Most kernels also repeat along k. Where trials show that, a block is
// traced at two shallow depths and the rest is multiplied up; otherwise it runs all the way. A
// kernel that is only for square matrices is traced in two small squares.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "src/explain/moved_blocks.h"
#include "src/profile/traffic.h"

namespace explain {

class LaunchCounter {
 public:
  LaunchCounter(const KernelCode& traced, Type type, const std::optional<LoadWidths>& compiled = {})
      : tracer_(traced, type), compiler_(tracer_, tracer_.trials(compiled)) {}
  LaunchCounter(const LaunchCounter&) = delete;
  LaunchCounter& operator=(const LaunchCounter&) = delete;

  // These throw KernelFault only for a fault at the very shape.
  Traffic count(const Shape& shape);
  Traffic count_first_block(const Shape& shape);

  // The source's requests in the first block, for the first period of k.
  std::vector<Phase> sample(const Shape& shape);

  // Elements of k after which the kernel's requests repeat.
  int depth_period(const Shape& shape);

  const TileTracer& tracer() const { return tracer_; }
  const CompilerRules& compiler() const { return compiler_; }

 private:
  struct ShortCut {
    int least_depth;  // from which each period of k adds the same
    int period;
    bool stays_square;

    int shallow_for(int k) const { return least_depth + (k - least_depth) % period; }
  };
  using Depth = std::optional<ShortCut>;  // none: all of k

  Traffic count_block(const Shape& shape, Tile tile);
  Traffic extrapolate(const Shape& shape, Tile tile, const ShortCut& cut);
  const Traffic& count_at_depth(const Shape& shape, Tile tile, int k, const Depth& cut);
  void trace(const Shape& shape, Tile tile, int k, const Depth& cut, const PhaseReport& report);
  Depth short_cut_for(const Shape& shape);
  Depth find_short_cut(const Shape& shape, bool stays_square);
  bool is_sound(const Shape& shape, const ShortCut& cut);
  int shortest_period() const;

  TileTracer tracer_;
  CompilerRules compiler_;
  MovedBlocks moved_{tracer_, compiler_};
  std::map<std::pair<bool, bool>, Depth> short_cuts_;  // by whether A is packed, and all are square
  std::map<std::array<int, 11>, Traffic> blocks_;
};

}  // namespace explain
