#include "src/profile/rewrites.h"

#include <algorithm>
#include <map>
#include <utility>

#include "src/profile/request_cost.h"

namespace profile {

SharedRows rows_of(const std::vector<Phase>& phases, const Tracer& tracer, int array) {
  const TracedArray& traced = tracer.arrays()[array];
  std::vector<char> is_used(traced.bytes);
  for (const Phase& phase : phases) {
    for (const std::vector<Request>& requests : phase.warps) {
      for (const Request& request : requests) {
        if (tracer.sites()[request.site].array != array) continue;
        for (const std::int64_t offset : request.offsets) {
          if (offset != IDLE) std::fill_n(is_used.begin() + offset, request.width, 1);
        }
      }
    }
  }
  const auto gap = std::find(is_used.begin(), is_used.end(), 0);
  const auto next_row = std::find(gap, is_used.end(), 1);
  const SharedRows found{static_cast<int>(next_row - is_used.begin()),
                         static_cast<int>(gap - is_used.begin())};
  bool is_padding = next_row != is_used.end() && found.used_bytes > 0 &&
                    found.used_bytes % WIDEST_ACCESS == 0 &&
                    found.bytes - found.used_bytes <= WIDEST_ACCESS &&
                    (traced.row_bytes == 0 || traced.row_bytes == found.bytes);
  for (std::size_t byte = 0; is_padding && byte < is_used.size(); ++byte)
    is_padding = is_used[byte] == 0 || static_cast<int>(byte) % found.bytes < found.used_bytes;
  return is_padding ? found : SharedRows{traced.row_bytes, traced.row_bytes};
}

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

}  // namespace profile
