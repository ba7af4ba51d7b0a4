// Tracing a block costs far more than counting it. Most kernels do the same in every whole tile,
// wherever its rows lie in memory, so one trace can be moved to the other tiles, and to a padded
// product's. A trial decides whether a kernel is of that kind.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "src/explain/tile_tracer.h"
#include "src/profile/traffic.h"

namespace explain {

// Both answers are empty for any other kernel, and once a trace has met a fault.
class MovedBlocks {
 public:
  MovedBlocks(TileTracer& tracer, CompilerRules& compiler) : tracer_(tracer), compiler_(compiler) {}

  std::optional<Traffic> count(const Shape& shape, Tile tile);

  // The source's requests in the first block.
  std::optional<std::vector<Phase>> first_block(const Shape& shape);

 private:
  // Counted but for its requests to A, B and C, whose costs alone change with a move.
  struct Traced {
    Tile tile;
    BlockCounter counter;
    std::vector<WarpRequest> global_requests;
    std::map<std::array<std::int64_t, 3>, BlockCounter> by_placing;  // of one matrix each
  };

  bool prepare_for(const Shape& shape);
  bool passes_trial(const Shape& shape);
  Traced& traced_like(const Shape& shape, Tile tile);

  TileTracer& tracer_;
  CompilerRules& compiler_;
  std::optional<bool> is_movable_;

  // Only the traces for one size of C are kept.
  std::array<int, 2> size_{};
  std::map<std::array<int, 3>, Traced> traced_;  // by depth, last row or not, last column or not
  std::vector<std::vector<WarpRequest>> spare_lists_;  // kept for their memory

  SharedPhaseMemo shared_phases_{tracer_, compiler_};

  std::array<int, 4> kind_of_first_{};
  std::vector<Phase> first_block_;
};

}  // namespace explain
