// What nvcc makes of a kernel's loads and stores, worked out from its trace and its text. It drops
// those that repeat, and joins a thread's neighbouring words of shared memory into one wide access.
// docs/explain.md gives the rules, and how near they come to the profiler's counts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/explain/joining.h"
#include "src/explain/kernel_source.h"
#include "src/explain/tracer.h"

namespace explain {

constexpr int DROPPED = 0;  // as a request's width

inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// What is known of one AccessSite.
struct SiteFacts {
  std::string file;
  int line = 0;
  std::string text;

  // The loop that it is in, between barriers.
  int loop_line = 0;
  int steps_unrolled = Loop::WHOLLY;  // along k, in one trip of the compiled loop
  bool trips_are_unknown = false;     // to the compiler, which then does one load at a time
  bool has_pragma = false;
  bool is_unrolled_by_four = false, has_odd_trips = false;  // see odd_trips.h

  // At the edge of C: which threads come here, and whether some come less often than others.
  std::uint64_t guard = 0;
  bool is_guarded_each_time = false;
  bool is_tested_load = false;  // of A, B or C, which some threads skip at an edge of any side
};

class CompilerRules {
 public:
  // Traces a whole tile and ragged ones. `compiled` is of the machine code, if there is any.
  explicit CompilerRules(Tracer& tracer, const std::optional<LoadWidths>& compiled = {});

  // Looks up the sites that the tracer has met since. False if there are none.
  bool learn_new_sites();
  const SiteFacts& facts(int site) const;

  // How much of k a block multiplies between two barriers.
  int steps_in_phase() const { return steps_in_phase_; }

  // Whether nvcc may have joined a site's loads less than it would under #pragma unroll.
  bool is_held_back(int site) const;
  bool has_odd_trips() const;

  enum class Loops { as_written, unrolled };

  // Turns the source's requests into the card's.
  void compile(Phase& phase, Loops loops = Loops::as_written) const;

 private:
  using Visits = std::vector<std::array<int, MAX_BLOCK_THREADS>>;  // by site and thread

  void study_whole_tile(const Shape& shape);
  void study_ragged_tile(const Shape& shape);
  void find_tested_loads(const Shape& whole, const Shape& ragged);
  void find_odd_trips(const Shape& one_step_more);
  Visits visits_in(const Shape& shape);
  bool all_shared_loads_repeat(const Shape& whole);
  void follow_machine_code(const Shape& whole, const LoadWidths& compiled);
  int steps_unrolled(int site) const;
  int widest_load(int array) const;
  void drop_repeats(std::vector<Request>& requests) const;
  std::vector<int> alignments_in(const Phase& phase) const;
  void join_neighbours(std::vector<Request>& requests, const std::vector<int>& alignments,
                       Loops loops) const;
  bool may_overlap(int array, int other) const;

  Tracer& tracer_;
  KernelSource source_;
  std::vector<SiteFacts> facts_;
  std::size_t sites_looked_up_ = 0;
  std::vector<bool> never_repeats_;  // by array; what repeats there at an edge does so by chance
  int steps_in_phase_ = 1;
  Joining joining_;
};

}  // namespace explain
