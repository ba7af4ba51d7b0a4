#include "src/profile/program/rehearsal.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "src/emulator/runtime/store_checks.h"

namespace profile {

Rehearsal::Rehearsal(const emulator::runtime::ReadyLaunch& launch)
    : launch_(launch), plan_(launch.plan) {
  plan_.shared_limit = plan_.shared_bytes;  // the runtime has allowed it
  tracer_.start_undo_log();
}

bool Rehearsal::trace(emulator::Index block, const std::function<bool(Phase&)>& goes_on) {
  struct Enough : RunError {
    using RunError::RunError;
  };
  try {
    tracer_.trace(plan_, block, launch_.traced, [&](Phase& phase) {
      if (!goes_on(phase)) throw Enough("");
    });
    return true;
  } catch (const Enough&) {
    return false;
  }
}

// The quick copy keeps no undo log, so it runs in a process of its own.
std::optional<Rehearsal::Outline> Rehearsal::outline() const {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  Outline found{};
  const pid_t child = fork();
  if (child == 0) {
    try {
      emulator::runtime::Footprint stores;
      const emulator::runtime::StoreChecks checks(&stores);
      emulator::Launch(plan_).run_unchecked({0, 0, 0}, launch_.quick);
      found = {static_cast<int>(emulator::place.barriers_passed) + 1,
               static_cast<double>(stores.bytes())};
      std::_Exit(write(ends[1], &found, sizeof found) == sizeof found ? 0 : 1);
    } catch (...) {
      std::_Exit(1);
    }
  }
  close(ends[1]);
  const bool is_whole = read(ends[0], &found, sizeof found) == sizeof found;
  close(ends[0]);
  if (child > 0) waitpid(child, nullptr, 0);
  return is_whole ? std::optional(found) : std::nullopt;
}

}  // namespace profile
