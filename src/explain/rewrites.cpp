#include "src/explain/rewrites.h"

#include <map>
#include <utility>

namespace explain {

using emulator::WARP_SIZE;

void pad_rows(Phase& phase, const std::vector<AccessSite>& sites, int array, int row_bytes,
              int spare_bytes) {
  for (std::vector<Request>& requests : phase.warps) {
    for (Request& request : requests) {
      if (sites[request.site].array != array) continue;
      for (std::int64_t& offset : request.offsets) {
        if (offset != IDLE) offset += offset / row_bytes * spare_bytes;
      }
    }
  }
}

void swap_axes(Phase& phase, int across, int down) {
  std::vector<std::vector<Request>> swapped(phase.warps.size());
  std::vector<std::map<std::pair<int, int>, std::size_t>> places(phase.warps.size());
  for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
    for (const Request& request : phase.warps[warp]) {
      for (int lane = 0; lane < WARP_SIZE; ++lane) {
        if (request.offsets[lane] == IDLE) continue;
        const int old_rank = static_cast<int>(warp) * WARP_SIZE + lane;
        const int rank = old_rank % across * down + old_rank / across;
        std::vector<Request>& requests = swapped[rank / WARP_SIZE];
        const auto [place, is_new] =
            places[rank / WARP_SIZE].try_emplace({request.site, request.visit}, requests.size());
        if (is_new) {
          requests.push_back(request);
          requests.back().offsets.fill(IDLE);
        }
        requests[place->second].offsets[rank % WARP_SIZE] = request.offsets[lane];
      }
    }
  }
  phase.warps = std::move(swapped);
}

}  // namespace explain
