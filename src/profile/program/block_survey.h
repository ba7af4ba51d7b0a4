// What one block loads and stores in all, from which it can be told to be a matrix product's.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "src/profile/time_model.h"

namespace profile {

struct BlockTotals {
  double requests = 0;      // of the source
  double bytes_loaded = 0;  // by all those, from either memory
  double phases_that_load_shared = 0;
  // Of global memory, by array, with each byte counted once.
  std::vector<double> distinct_loaded;
  double distinct_stored = 0;

  void add(const BlockTotals& other, double times);
};

class BlockSurvey {
 public:
  explicit BlockSurvey(const Tracer& tracer) : tracer_(tracer) {}

  // Takes the source's requests.
  void add(const Phase& phase);

  // A product's block loads rows x k elements of one array and k x cols of another, uses each many
  // times, and stores rows x cols of a third.
  std::optional<TiledProduct> as_product(int threads, long long blocks, int element_bytes) const;

  BlockTotals totals;

 private:
  struct Words {
    // Gives the bytes that are new.
    int add(const Request& request);
    std::int64_t first_run_bytes() const;  // from its first word to its first gap

    std::unordered_map<std::int64_t, std::uint64_t> bits;  // one for each word
  };

  const Tracer& tracer_;
  std::vector<Words> loaded_, stored_;  // by array
};

}  // namespace profile
