#include "src/profile/program/block_survey.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace profile {
namespace {

constexpr int LEAST_DEPTH = 16;

}  // namespace

void BlockSurvey::Words::add(const Request& request) {
  std::uint64_t* group = nullptr;
  std::int64_t last_group = -1;
  for (const std::int64_t offset : request.offsets) {
    for (int byte = 0; offset != IDLE && byte < request.width; byte += BANK_BYTES) {
      const std::int64_t word = (offset + byte) / BANK_BYTES;
      if (word / 64 != last_group) group = &bits[last_group = word / 64];
      *group |= std::uint64_t{1} << word % 64;
    }
  }
}

double BlockSurvey::Words::bytes() const {
  double words = 0;
  for (const auto& [group, set] : bits) words += __builtin_popcountll(set);
  return words * BANK_BYTES;
}

bool BlockSurvey::Words::has_run_of(std::int64_t bytes) const {
  const auto& [group, set] = *std::min_element(bits.begin(), bits.end());
  const std::int64_t first = 64 * group + __builtin_ctzll(set);
  for (std::int64_t word = first; word < first + bytes / BANK_BYTES; ++word) {
    const auto found = bits.find(word / 64);
    if (found == bits.end() || (found->second >> word % 64 & 1) == 0) return false;
  }
  return true;
}

void BlockSurvey::add(const Phase& phase) {
  loaded_.resize(tracer_.arrays().size());
  stored_.resize(loaded_.size());
  bool loads_shared = false;
  for (const std::vector<Request>& requests : phase.warps) {
    requests_ += static_cast<double>(requests.size());
    for (const Request& request : requests) {
      const AccessSite& site = tracer_.sites()[request.site];
      if (!site.is_store) bytes_loaded_ += request.width * WARP_SIZE;
      if (!site.is_shared) (site.is_store ? stored_ : loaded_)[site.array].add(request);
      loads_shared |= site.is_shared && !site.is_store;
    }
  }
  if (loads_shared && !phase.goes_on) ++phases_that_load_shared_;
}

double BlockSurvey::bytes_stored() const {
  double bytes = 0;
  for (const Words& words : stored_) bytes += words.bytes();
  return bytes;
}

std::optional<TiledProduct> BlockSurvey::as_product(int threads, long long blocks,
                                                    int element_bytes) const {
  std::vector<std::size_t> inputs;
  for (std::size_t array = 0; array < loaded_.size(); ++array) {
    if (!loaded_[array].bits.empty() && stored_[array].bits.empty()) inputs.push_back(array);
  }
  const double outputs = bytes_stored() / element_bytes;
  if (inputs.size() != 2 || outputs == 0) return std::nullopt;
  const auto elements = [&](std::size_t array) { return loaded_[array].bytes() / element_bytes; };
  const double k = std::sqrt(elements(inputs[0]) * elements(inputs[1]) / outputs);
  const double side = elements(inputs[0]) / k;
  if (k < LEAST_DEPTH || k != std::floor(k) || side != std::floor(side)) return std::nullopt;

  // However its outputs are dealt out, a thread loads the edges of its patch at each step.
  const double least_loads = 2 * k * std::sqrt(outputs * std::min(outputs, 1.0 * threads));
  if (bytes_loaded_ / element_bytes < least_loads / 2) return std::nullopt;

  const bool first_is_a =
      loaded_[inputs[0]].has_run_of(static_cast<std::int64_t>(k) * element_bytes);
  const auto rows = static_cast<int>(first_is_a ? side : outputs / side);
  const auto cols = static_cast<int>(outputs / rows);
  const auto b_bytes = static_cast<double>(tracer_.arrays()[inputs[first_is_a ? 1 : 0]].bytes);
  const auto across =
      std::clamp(std::llround(std::ceil(b_bytes / element_bytes / k / cols)), 1LL, blocks);
  const auto as_int = [](long long length) {
    return static_cast<int>(std::min<long long>(length, INT_MAX));
  };
  const int steps = phases_that_load_shared_;
  return TiledProduct{as_int(divide_up(blocks, across) * rows),
                      as_int(across * cols),
                      static_cast<int>(k),
                      rows,
                      cols,
                      steps > 1 ? divide_up(static_cast<int>(k), steps) : 1};
}

}  // namespace profile
