#include "src/common/sorting.h"

#include <algorithm>
#include <numeric>

std::vector<std::size_t> sorted_places(
    std::size_t count, const std::function<bool(std::size_t, std::size_t)>& before) {
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(), before);
  return places;
}
