// What the lanes of a warp tell each other: barriers, shuffles and votes.

#include "src/common/format.h"
#include "src/emulator/scheduler.h"
#include "src/emulator/wording.h"

namespace emulator {
namespace {

using Meeting = Thread::Meeting;

// Only the blocks that are checked are observed, and those run on worker 0.
Observer* observer() { return scheduler->plan().observer; }

// Gives the lanes of the running thread's warp, once all of `lanes` that are left have come.
const Thread* meet(unsigned lanes, std::uint64_t value, Meeting why, SourceLine where,
                   std::size_t bytes = 0) {
  const int lane = place.rank % WARP_SIZE;
  if ((lanes >> lane & 1) == 0) {
    throw Fault(finding_of(
        where, format("is lane %d, which its own mask 0x%08x leaves out.", lane, lanes)));
  }
  if (observer() != nullptr) observer()->warp_operation(bytes);
  Thread& thread = scheduler->thread();
  thread.awaited_lanes = lanes;
  thread.offered = value;
  thread.meeting = why;
  scheduler->suspend_as(Thread::State::at_warp_barrier, where);
  return &thread - lane;
}

}  // namespace

void wait_for_warp(unsigned lanes, SourceLine barrier) {
  meet(lanes, 0, Meeting::barrier, barrier);
}

std::uint64_t exchange_in_warp(unsigned lanes, std::uint64_t value, std::size_t bytes, int source,
                               SourceLine where) {
  const Thread* const warp = meet(lanes, value, Meeting::shuffle, where, bytes);
  if ((scheduler->thread().met_lanes >> source & 1) != 0) return warp[source].shown;

  const bool exists = place.rank / WARP_SIZE * WARP_SIZE + source < scheduler->thread_count();
  if (exists && (lanes >> source & 1) != 0) {
    throw Fault(
        finding_of(where, format("shuffles from lane %d, which has returned.\nKeep every lane "
                                 "until the last shuffle, and let those past the edge offer zero.",
                                 source)));
  }
  if (observer() != nullptr) {
    observer()->doubt(finding_of(where, format("shuffles from lane %d, which %s.", source,
                                               exists ? "its mask leaves out" : "does not exist"))
                          .text);
  }
  return RUBBISH_PAIR;  // undefined on a card
}

unsigned lanes_offering(unsigned lanes, std::uint64_t value, std::uint64_t wanted,
                        SourceLine where) {
  const Thread* const warp = meet(lanes, value, Meeting::vote, where);
  unsigned found = 0;
  for (unsigned rest = scheduler->thread().met_lanes; rest != 0; rest &= rest - 1) {
    if (warp[__builtin_ctz(rest)].shown == wanted) found |= rest & -rest;
  }
  return found;
}

unsigned converged_lanes(SourceLine where) {
  scheduler->suspend_as(Thread::State::converging, where);
  return scheduler->thread().met_lanes;
}

}  // namespace emulator
