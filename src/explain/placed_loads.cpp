#include "src/explain/placed_loads.h"

#include <algorithm>
#include <random>

#include "src/checking/layout.h"
#include "src/explain/geometry.h"
#include "src/explain/short_shape.h"
#include "src/explain/tag_passes.h"

using cpu::Memory;

namespace {

constexpr int PLACEMENTS = 4096;  // for each matrix: the averages are good to about 0.01

int stride_of(const Shape& shape, Memory matrix) {
  return matrix == Memory::a ? shape.lda : matrix == Memory::b ? shape.ldb : shape.ldc;
}

}  // namespace

// The very first load starts at offset 0 and would hide a ragged stride, so this takes the second
// load of the second warp, where there is one.
std::optional<SampleLoad> PlacedLoads::sample(const Shape& shape, Memory matrix) {
  const std::vector<cpu::Request>& all = loads(shape, matrix);
  if (all.empty()) return std::nullopt;
  auto request = std::find_if(all.begin(), all.end(), [&](const cpu::Request& other) {
    return other.warp != all.front().warp;
  });
  if (request == all.end()) request = all.begin();
  if (request + 1 != all.end() && request[1].warp == request->warp) ++request;

  return SampleLoad{real_offsets(shape, *request), cost_of(*request)};
}

TagAverages PlacedLoads::tag_averages(const Shape& shape, const Traffic& traffic) {
  TagAverages averages{};
  for (const Memory matrix : {Memory::a, Memory::b, Memory::c}) {
    const double share = traffic.global_loads().per_request(traffic.loads_from(matrix).requests);
    const TagAverages part = tag_averages(shape, matrix);
    averages.tag_passes += share * part.tag_passes;
    averages.miss_passes += share * part.miss_passes;
  }
  return averages;
}

TagAverages PlacedLoads::tag_averages(const Shape& shape, Memory matrix) {
  const std::vector<cpu::Request>& all = loads(shape, matrix);
  if (all.empty()) return {};

  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the output must repeat
  const auto start_of_a_part = [&](int length, int part) {
    return static_cast<long long>(random() % std::max(1, length / part)) * part;
  };
  const int element_words = static_cast<int>(size_of(type_)) / BANK_BYTES;
  const int repeats = divide_up(PLACEMENTS, static_cast<int>(all.size()));
  TagAverages sums{};
  for (const cpu::Request& request : all) {
    const std::vector<long long> words = real_words(shape, request);
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const long long row = matrix == Memory::b ? start_of_a_part(shape.k, depth_period_)
                                                : start_of_a_part(shape.m, code_.tiling.rows);
      const long long col = matrix == Memory::a ? start_of_a_part(shape.k, depth_period_)
                                                : start_of_a_part(shape.n, code_.tiling.cols);
      const long long shift = MARGIN + row * stride_of(shape, matrix) + col;
      const TagCost cost = tag_cost(words, shift * element_words);
      sums.tag_passes += cost.tag_passes;
      sums.miss_passes += cost.miss_passes;
    }
  }
  const double count = repeats * static_cast<double>(all.size());
  return {sums.tag_passes / count, sums.miss_passes / count};
}

Shape PlacedLoads::small_shape(const Shape& shape) const {
  Shape small = short_shape(code_.tiling, shape, shorten(shape.k, depth_period_));
  small.k = std::min(small.k, depth_period_);  // one whole period, with no ragged step after it
  return small;
}

const std::vector<cpu::Request>& PlacedLoads::loads(const Shape& shape, Memory matrix) {
  const Shape small = small_shape(shape);
  const auto [entry, is_new] =
      traces_.try_emplace({small.m, small.n, small.k, small.lda, small.ldb, small.ldc});
  LoadsByMatrix& by_matrix = entry->second;
  if (is_new) {
    trace_tile(code_, type_, small, 0, 0, [&](const cpu::Request& request) {
      if (request.is_store || request.memory == Memory::shared) return;
      by_matrix[static_cast<int>(request.memory)].push_back(request);
    });
  }
  return by_matrix[static_cast<int>(matrix)];
}

LaneOffsets PlacedLoads::real_offsets(const Shape& shape, const cpu::Request& request) const {
  const int element = static_cast<int>(size_of(type_));
  const int small_row = element * stride_of(small_shape(shape), request.memory);
  const long long real_row = 1LL * element * stride_of(shape, request.memory);
  LaneOffsets offsets;
  for (int lane = 0; lane < cpu::WARP_SIZE; ++lane) {
    const int offset = request.offsets[lane];
    if (offset == cpu::Request::IDLE) continue;
    offsets[lane] = offset / small_row * real_row + offset % small_row;
  }
  return offsets;
}

std::vector<long long> PlacedLoads::real_words(const Shape& shape,
                                               const cpu::Request& request) const {
  std::vector<long long> words;
  for (const auto& offset : real_offsets(shape, request)) {
    if (!offset) continue;
    for (int byte = 0; byte < std::min(request.width, LINE_BYTES); byte += BANK_BYTES) {
      words.push_back((*offset + byte) / BANK_BYTES);
    }
  }
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}
