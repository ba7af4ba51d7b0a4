// Runs one block of any kernel's traced copy, and gathers its memory accesses into warps' requests.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "src/emulator/emulator.h"
#include "src/profile/trace.h"

namespace profile {

using PhaseReport = std::function<void(Phase&)>;

class Tracer {
 public:
  // Global arrays of these names come first, wherever they lie in each trace.
  explicit Tracer(const std::vector<std::string>& names = {});

  // Throws KernelFault.
  void trace(emulator::LaunchPlan plan, emulator::Index block, const emulator::ThreadBody& body,
             const PhaseReport& report);

  // From now on, notes what each store to global memory overwrites, so that it can be put back.
  void start_undo_log() { keeps_undo_log_ = true; }
  void undo_stores();

  // All that any trace has met so far.
  const std::vector<AccessSite>& sites() const { return sites_; }
  const std::vector<TracedArray>& arrays() const { return arrays_; }
  int shared_bytes() const;  // static and dynamic

 private:
  class Recorder;

  struct Overwritten {
    char* address;
    std::string bytes;
  };

  std::vector<AccessSite> sites_;
  std::vector<TracedArray> arrays_;
  Phase phase_;  // kept for its memory
  bool keeps_undo_log_ = false;
  std::vector<Overwritten> undo_log_;
};

}  // namespace profile
