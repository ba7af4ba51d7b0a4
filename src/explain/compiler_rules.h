// What nvcc makes of a kernel's loads and stores, worked out from its trace and its text. It drops
// those that repeat, and joins a thread's neighbouring words of shared memory into one wide access.
// docs/explain.md gives the rules, and how near they come to the profiler's counts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "src/emulator/tracer.h"
#include "src/explain/kernel_source.h"

// What is known of one cpu::AccessSite.
struct SiteFacts {
  std::string file;
  int line = 0;
  std::string text;

  // The loop that it is in, between barriers.
  int loop_line = 0;
  int steps_unrolled = Loop::WHOLLY;  // along k, in one trip of the compiled loop
  bool trips_are_unknown = false;     // to the compiler, which then does one load at a time

  // At the edge of C: which threads come here, and whether some come less often than others.
  std::uint64_t guard = 0;
  bool is_guarded_each_time = false;
};

class CompilerRules {
 public:
  // Traces a whole tile and a ragged one.
  explicit CompilerRules(cpu::Tracer& tracer);

  // Looks up the sites that the tracer has met since. False if there are none.
  bool learn_new_sites();
  const SiteFacts& facts(int site) const;

  // How much of k a block multiplies between two barriers.
  int steps_in_phase() const { return steps_in_phase_; }

  enum class Loops { as_written, unrolled };

  // Turns the source's requests into the card's.
  void compile(cpu::Phase& phase, Loops loops = Loops::as_written) const;

 private:
  void study_whole_tile(const Shape& shape);
  void study_ragged_tile(const Shape& shape);
  void drop_repeats(std::vector<cpu::Request>& requests) const;
  std::vector<int> alignments_in(const cpu::Phase& phase) const;
  void join_neighbours(std::vector<cpu::Request>& requests, const std::vector<int>& alignments,
                       Loops loops) const;
  bool may_overlap(int array, int other) const;

  cpu::Tracer& tracer_;
  KernelSource source_;
  std::vector<SiteFacts> facts_;
  std::size_t sites_looked_up_ = 0;
  std::vector<bool> never_repeats_;  // by array; what repeats there at an edge does so by chance
  int steps_in_phase_ = 1;
};
