// What one block loads and stores in all, from which it can be told to be a matrix product's.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "src/profile/time_model.h"

namespace profile {

class BlockSurvey {
 public:
  explicit BlockSurvey(const Tracer& tracer) : tracer_(tracer) {}

  // Takes the source's requests.
  void add(const Phase& phase);

  double requests() const { return requests_; }
  int phases_that_load_shared() const { return phases_that_load_shared_; }
  double bytes_stored() const;  // to global memory, each counted once

  // A product's block loads rows x k elements of one array and k x cols of another, uses each many
  // times, and stores rows x cols of a third.
  std::optional<TiledProduct> as_product(int threads, long long blocks, int element_bytes) const;

 private:
  // A bit for each word.
  struct Words {
    void add(const Request& request);
    double bytes() const;
    bool has_run_of(std::int64_t bytes) const;  // from its first word on

    std::unordered_map<std::int64_t, std::uint64_t> bits;
  };

  const Tracer& tracer_;
  std::vector<Words> loaded_, stored_;  // by array
  double requests_ = 0, bytes_loaded_ = 0;
  int phases_that_load_shared_ = 0;
};

}  // namespace profile
