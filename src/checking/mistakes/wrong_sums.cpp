#include "src/checking/mistakes/wrong_sums.h"

#include <algorithm>

#include "src/common/format.h"

namespace checking {
namespace {

// Every pair of tiles is tried, so there must not be too many.
constexpr int MOST_TILES = 1024;

std::string explain_ends(int k, int depth, const SumTest& holds) {
  for (int terms = k - 1; terms > 0; --terms) {
    if (!holds({{0, terms}})) continue;
    const std::string opening = format("Each sum stops after %d of its %d terms", terms, k);
    if (terms == k - 1) return opening + ": the last term is dropped.";
    const int tile = depth > 1 ? depth : 32;
    if (k - terms < tile && terms % std::min(tile, 8) == 0) {
      return opening + ": the last partial tile of k is dropped.";
    }
    return opening + ". The loop's bound must come from k, not from m, n or the grid.";
  }
  for (int first = 1; first < k; ++first) {
    if (!holds({{first, k}})) continue;
    return format("Each sum lacks the first %d of its %d terms: %s.", first, k,
                  k - first <= depth ? "it starts afresh at each step, where it should add on"
                                     : "the loop starts late");
  }
  return "";
}

std::string explain_tiles(int k, int depth, const SumTest& holds) {
  const int count = (k + depth - 1) / depth;
  if (count < 2 || count > MOST_TILES) return "";
  const Stretch all{0, k};
  const auto tile = [&](int number, int times) {
    return Stretch{number * depth, std::min(k, (number + 1) * depth), times};
  };
  const auto name = [&](int number) {
    const Stretch terms = tile(number, 1);
    const char* const which = number == count - 1 ? "the last tile"
                              : number == 0       ? "the first tile"
                                                  : "one tile";
    return format("%s of k (terms %d to %d)", which, terms.first, terms.end - 1);
  };

  const int last = (count - 1) * depth;
  if (k % depth != 0 && holds({all, {k - depth, last}})) {
    return "The last tile of k is partly stale: beyond the edge it still holds the tile before.\n"
           "Store zero there.";
  }
  if (holds({tile(0, count)})) {
    return "Every step uses the first tile of k: the loads do not move on with the loop.";
  }
  for (int wrong = count - 1; wrong >= 0; --wrong) {
    if (holds({all, tile(wrong, -1)})) return "Each sum lacks " + name(wrong) + ".";
    if (holds({all, tile(wrong, 1)})) return "Each sum counts " + name(wrong) + " twice.";
    for (int used = 0; used < count; ++used) {
      if (used == wrong || !holds({all, tile(wrong, -1), tile(used, 1)})) continue;
      return format(
          "In each sum %s is wrong: it is stale, and holds terms %d to %d again.\n"
          "With two buffers, check which one that step reads.",
          name(wrong).c_str(), tile(used, 1).first, tile(used, 1).end - 1);
    }
  }
  return "";
}

std::string explain_inner_loop(int k, int depth, const SumTest& holds) {
  for (int used = depth - 1; used > 0 && k / depth <= MOST_TILES; --used) {
    std::vector<Stretch> parts;
    for (int first = 0; first < k; first += depth)
      parts.push_back({first, std::min(k, first + used)});
    if (!holds(parts)) continue;
    return format(
        "Each sum takes only the first %d of every %d terms: the inner loop is too short.", used,
        depth);
  }
  return "";
}

}  // namespace

std::string explain_sum(int k, int depth, const SumTest& holds) {
  std::string found = explain_ends(k, depth, holds);
  // A Tiling's depth may be left at 1, so the usual ones are tried too.
  for (const int tile : {depth, 8, 16, 32, 64}) {
    if (found.empty() && tile > 1) found = explain_tiles(k, tile, holds);
    if (found.empty() && tile > 1) found = explain_inner_loop(k, tile, holds);
  }
  return found;
}

}  // namespace checking
