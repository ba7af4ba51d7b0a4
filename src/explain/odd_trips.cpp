#include "src/explain/odd_trips.h"

#include <algorithm>
#include <array>
#include <set>

namespace explain {

void run_odd_trips_first(std::vector<Request>& requests, int site) {
  std::vector<std::size_t> places;  // of the site's requests, by visit
  std::array<int, emulator::WARP_SIZE> visits{};
  for (std::size_t place = 0; place < requests.size(); ++place) {
    if (requests[place].site != site) continue;
    places.push_back(place);
    for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
      if (requests[place].offsets[lane] != IDLE) ++visits[lane];
    }
  }
  std::set<int> counts(visits.begin(), visits.end());
  counts.erase(0);
  if (counts.size() != 2) return;
  const int in_a_trip = *counts.rbegin() - *counts.begin();
  const int unrolled = TRIPS_UNROLLED * in_a_trip;

  // With a trip more, a lane has one odd trip more and stays in step, unless that makes four.
  const int odd = *counts.begin() % unrolled;
  if (odd != unrolled - in_a_trip) return;

  // Those lanes wait for the others' odd trips, and so end later by as many.
  for (int visit = 0; visit < odd; ++visit) {
    Request later = requests[places.back()];
    later.offsets.fill(IDLE);
    ++later.visit;
    places.push_back(places.back() + 1);
    requests.insert(requests.begin() + static_cast<std::ptrdiff_t>(places.back()), later);
  }
  for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
    if (visits[lane] != *counts.rbegin()) continue;
    for (int visit = static_cast<int>(places.size()) - 1; visit >= 0; --visit) {
      requests[places[visit]].offsets[lane] =
          visit < odd ? IDLE : requests[places[visit - odd]].offsets[lane];
    }
  }
}

}  // namespace explain
