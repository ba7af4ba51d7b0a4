// What one warp-wide access costs, from its 32 addresses alone.
#pragma once

#include "src/profile/trace.h"

namespace profile {

constexpr int SECTOR_BYTES = 32;
constexpr int LINE_BYTES = 128;
constexpr int BANKS = 32;
constexpr int BANK_BYTES = 4;
constexpr int WIDEST_ACCESS = 16;  // bytes for each lane

struct RequestCost {
  int sectors;
  int lines;
  int passes;         // a bank gives one word in a pass, to all the lanes that want that word
  int pooled_passes;  // if it served the whole warp together, as it does for 4 bytes a lane
};

// Wider accesses are served by half or quarter warps, in lane order. This is how many such parts,
// and so the fewest passes for a full warp. `make wide-accesses` measures the rule.
int parts_served(const Request& request, const AccessSite& site);

RequestCost cost_of(const Request& request, const AccessSite& site);

// A site's requests are mostly its last one, moved as a whole. Their costs are then known already.
class RecentCosts {
 public:
  RequestCost of(const Request& request, const AccessSite& site);

 private:
  Offsets pattern_{};  // from the first lane's offset
  int width_ = 0;
  std::array<RequestCost, LINE_BYTES / BANK_BYTES> by_first_word_{};  // no passes: not yet known
};

}  // namespace profile
