#include "src/profile/program/rehearsal.h"

#include "src/common/forked.h"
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
  Outline found{};
  const Forked run([&](Parcel& parcel) {
    emulator::runtime::Footprint stores;
    const emulator::runtime::StoreChecks checks(&stores);
    emulator::Launch(plan_).run_unchecked({0, 0, 0}, launch_.quick);
    found = {static_cast<int>(emulator::place.barriers_passed) + 1,
             static_cast<double>(stores.bytes())};
    parcel.carry(found);
  });
  std::optional<Parcel> parcel = run.result();
  if (!parcel) return std::nullopt;
  parcel->carry(found);
  return found;
}

}  // namespace profile
