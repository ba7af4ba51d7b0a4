// What nvcc makes of a kernel's loads and stores, worked out from its trace and its text. It drops
// those that repeat, and joins a thread's neighbouring words of shared memory into one wide access.
// docs/explain.md gives the rules, and how near they come to the profiler's counts.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/profile/joining.h"
#include "src/profile/kernel_source.h"
#include "src/profile/tracer.h"

namespace profile {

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
  bool ends_at_run_time = false;
  bool is_unrolled_by_four = false;  // see run_remainders_first

  bool is_predicated = false;     // so a warp executes it even if none of its lanes comes here
  bool is_behind_branch = false;  // as a load with two tests is, which then waits alone

  // At an edge of the grid: which threads come here, and whether some come less often than others.
  std::uint64_t guard = 0;
  bool is_guarded_each_time = false;
  bool is_tested_load = false;  // of global memory, which some threads skip at an edge
};

// What the rules need to be told of a kernel.
struct KernelTrials {
  // Each traces a little of one block. It gives no phases if there is no such block.
  using Trial = std::function<std::vector<Phase>()>;
  Trial whole;          // inside the arrays
  Trial another;        // a second such block, since in one a repeat may be chance
  Trial longer;         // the same, for at least two steps
  Trial at_edge;        // with outputs that lie outside
  Trial at_every_edge;  // with a short last step too

  std::function<std::string(const std::string& file)> text_of;     // empty if it is not at hand
  std::function<int(int phases_that_load_shared)> steps_in_phase;  // of the whole block
  int outputs;                                                     // of a thread
  int element_bytes;
  std::optional<LoadWidths> machine_code;
};

// nvcc runs a loop whose trips it cannot count so many at a time.
constexpr int TRIPS_UNROLLED = 4;

class CompilerRules {
 public:
  CompilerRules(const Tracer& tracer, const KernelTrials& trials);

  // Looks up the sites that the tracer has met since. Call it before a new phase is compiled.
  void learn_new_sites();
  const SiteFacts& facts(int site) const;

  // How many steps of its inner loop a block takes between two barriers.
  int steps_in_phase() const { return steps_in_phase_; }

  // Whether nvcc may have joined a site's loads less than it would in a loop unrolled whole.
  bool is_held_back(int site) const;
  bool unrolls_by_four() const;

  enum class Loops { as_written, unrolled };

  // Turns the source's requests into the card's.
  void compile(Phase& phase, Loops loops = Loops::as_written) const;

  bool may_overlap(int array, int other) const;

 private:
  using Visits = std::vector<std::array<int, MOST_THREADS>>;  // by site and thread

  Visits visits_in(const std::vector<Phase>& phases) const;
  void find_arrays_without_repeats(std::vector<Phase> phases);
  void study_edge(const Visits& visits);
  void find_tested_loads(const Visits& inside, const Visits& at_edges);
  bool shared_loads_weigh_alike(const std::vector<Phase>& longer) const;
  void follow_machine_code(const std::vector<Phase>& whole, const KernelTrials& trials);
  const KernelSource& source_of(const std::string& file);
  int steps_unrolled(int site) const;
  int widest_load(int array) const;
  void split_structs(std::vector<Request>& requests) const;
  void drop_repeats(std::vector<Request>& requests) const;
  std::vector<int> alignments_in(const Phase& phase) const;
  void join_neighbours(std::vector<Request>& requests, const std::vector<int>& alignments,
                       Loops loops) const;

  const Tracer& tracer_;
  std::function<std::string(const std::string&)> text_of_;
  std::map<std::string, KernelSource> sources_;
  int outputs_, element_bytes_;
  bool says_restrict_ = false;
  std::vector<SiteFacts> facts_;
  std::vector<bool> never_repeats_;  // by array; what repeats there at an edge does so by chance
  int steps_in_phase_ = 1;
  Joining joining_;
};

}  // namespace profile
