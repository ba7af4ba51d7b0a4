// Runs blocks of a launch ahead of time, in ways that leave the program's memory as it was.
#pragma once

#include <functional>
#include <optional>

#include "src/emulator/runtime/launch_listener.h"
#include "src/profile/tracer.h"

namespace profile {

class Rehearsal {
 public:
  explicit Rehearsal(const emulator::runtime::ReadyLaunch& launch);
  ~Rehearsal() { undo(); }
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  // `goes_on` takes each phase, and may end the trace. Gives whether the block ran to its end.
  // Later blocks see its stores, until undo(). Throws KernelFault.
  bool trace(emulator::Index block, const std::function<bool(Phase&)>& goes_on);
  void undo() { tracer_.undo_stores(); }

  // What the first block does in all, from its quick copy. Nothing if that has a fault.
  struct Outline {
    int phases;
    double bytes_stored;  // to global memory, each counted once
  };
  std::optional<Outline> outline() const;

  const Tracer& tracer() const { return tracer_; }

 private:
  const emulator::runtime::ReadyLaunch& launch_;
  emulator::LaunchPlan plan_;
  Tracer tracer_;
};

}  // namespace profile
