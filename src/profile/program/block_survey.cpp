#include "src/profile/program/block_survey.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace profile {
namespace {

constexpr int LEAST_DEPTH = 16;

}  // namespace

void BlockTotals::add(const BlockTotals& other, double times) {
  requests += times * other.requests;
  bytes_loaded += times * other.bytes_loaded;
  phases_that_load_shared += times * other.phases_that_load_shared;
  distinct_loaded.resize(std::max(distinct_loaded.size(), other.distinct_loaded.size()));
  for (std::size_t array = 0; array < other.distinct_loaded.size(); ++array)
    distinct_loaded[array] += times * other.distinct_loaded[array];
  distinct_stored += times * other.distinct_stored;
}

int BlockSurvey::Words::add(const Request& request) {
  int added = 0;
  std::uint64_t* group = nullptr;
  std::int64_t last_group = -1;
  for (const std::int64_t offset : request.offsets) {
    for (int byte = 0; offset != IDLE && byte < request.width; byte += BANK_BYTES) {
      const std::int64_t word = (offset + byte) / BANK_BYTES;
      if (group == nullptr || word / 64 != last_group) group = &bits[last_group = word / 64];
      if ((*group >> word % 64 & 1) == 0) added += BANK_BYTES;
      *group |= std::uint64_t{1} << word % 64;
    }
  }
  return added;
}

std::int64_t BlockSurvey::Words::first_run_bytes() const {
  const auto& [group, set] = *std::min_element(bits.begin(), bits.end());
  const std::int64_t first = 64 * group + __builtin_ctzll(set);
  for (std::int64_t word = first;; ++word) {
    const auto found = bits.find(word / 64);
    if (found == bits.end() || (found->second >> word % 64 & 1) == 0)
      return (word - first) * BANK_BYTES;
  }
}

void BlockSurvey::add(const Phase& phase) {
  loaded_.resize(tracer_.arrays().size());
  stored_.resize(loaded_.size());
  totals.distinct_loaded.resize(loaded_.size());
  bool loads_shared = false;
  for (const std::vector<Request>& requests : phase.warps) {
    totals.requests += static_cast<double>(requests.size());
    for (const Request& request : requests) {
      const AccessSite& site = tracer_.sites()[request.site];
      if (!site.is_store) totals.bytes_loaded += request.width * WARP_SIZE;
      loads_shared |= site.is_shared && !site.is_store;
      if (site.is_shared) continue;
      (site.is_store ? totals.distinct_stored : totals.distinct_loaded[site.array]) +=
          (site.is_store ? stored_ : loaded_)[site.array].add(request);
    }
  }
  if (loads_shared && !phase.goes_on) ++totals.phases_that_load_shared;
}

std::optional<TiledProduct> BlockSurvey::as_product(int threads, long long blocks,
                                                    int element_bytes) const {
  std::vector<std::size_t> inputs;
  for (std::size_t array = 0; array < loaded_.size(); ++array) {
    if (!loaded_[array].bits.empty() && stored_[array].bits.empty()) inputs.push_back(array);
  }
  const double outputs = totals.distinct_stored / element_bytes;
  if (inputs.size() != 2 || outputs == 0) return std::nullopt;
  const double first = totals.distinct_loaded[inputs[0]] / element_bytes;
  const double side =
      std::sqrt(outputs * first * element_bytes / totals.distinct_loaded[inputs[1]]);
  const double k = std::round(first / side);
  if (k < LEAST_DEPTH || side < 1 || std::abs(side - std::round(side)) > 1e-6) return std::nullopt;

  // However its outputs are dealt out, a thread loads the edges of its patch at each step.
  const double least_loads = 2 * k * std::sqrt(outputs * std::min(outputs, 1.0 * threads));
  if (totals.bytes_loaded / element_bytes < least_loads / 2) return std::nullopt;

  // B's part is a strip just as wide as the tile.
  const double other_side = outputs / side;
  const bool first_is_a =
      loaded_[inputs[0]].first_run_bytes() != std::llround(side) * element_bytes;
  const auto rows = static_cast<int>(std::lround(first_is_a ? side : other_side));
  const auto cols = static_cast<int>(std::lround(first_is_a ? other_side : side));
  if (rows < 1 || cols < 1) return std::nullopt;
  const auto b_bytes = static_cast<double>(tracer_.arrays()[inputs[first_is_a ? 1 : 0]].bytes);
  const auto across = std::clamp(std::llround(b_bytes / element_bytes / k / cols), 1LL, blocks);
  const auto as_int = [](long long length) {
    return static_cast<int>(std::min<long long>(length, INT_MAX));
  };
  const double steps = totals.phases_that_load_shared;
  return TiledProduct{as_int(divide_up(blocks, across) * rows),
                      as_int(across * cols),
                      static_cast<int>(k),
                      rows,
                      cols,
                      steps > 1 ? std::max(1, static_cast<int>(std::lround(k / steps))) : 1};
}

}  // namespace profile
