// Judges each access of a traced kernel as it is made: its bounds, whether the memory has been
// written, and whether another thread's access races with it. A fault throws Fault, but for a
// read beyond an edge in the lab: that does no harm there, so the kernel runs on to show its other
// faults.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/emulator/access.h"
#include "src/emulator/emulator.h"
#include "src/emulator/ordering.h"
#include "src/emulator/shared_arrays.h"
#include "src/emulator/wording.h"

namespace emulator {

// One for each launch.
class Checker {
 public:
  explicit Checker(const LaunchPlan& plan);

  // --- From the scheduler

  void begin_block();
  void begin_turn(Span stack) {
    stack_ = reinterpret_cast<std::uintptr_t>(stack.start);
    stack_bytes_ = stack.bytes;
  }
  void end_turn() {
    if (!possible_races_.empty()) decide(nullptr);
  }
  // All threads have reached a barrier, or returned.
  void end_phase(bool is_last);
  // Makes the next access to an array throw NeverFinishes. Safe in a signal handler.
  void give_up();

  // --- From the launch

  // Those that were put off, followed by the one that has ended the launch, if any.
  void throw_earlier_faults(const std::string& last_fault) const;
  // NotEmulated, if the launch did something that only a card can judge.
  void throw_doubt() const;

  Ordering& ordering() { return ordering_; }
  const void* last_code() const { return last_code_; }
  std::uint64_t accesses() const { return accesses_; }

  // --- From the kernel

  // The thread's own variables and threadIdx are most of what an unoptimised kernel reads.
  bool is_private(std::uintptr_t address) const {
    return address - stack_ < stack_bytes_ ||
           address - reinterpret_cast<std::uintptr_t>(&place) < sizeof place;
  }

  // Most of the rest are reads with no history to keep: of A and B, or of anything in a trace.
  bool is_harmless_read(const void* code, std::uintptr_t address, std::size_t width) const {
    const KnownSite& site = known_sites_[slot_of(code)];
    const std::size_t offset = address - site.start;
    return site.code == code && !site.has_history && offset < site.bytes &&
           offset + width <= site.bytes &&
           !(site.has_gaps && is_in_gap(*site.array, offset, width));
  }

  void count_access() { ++accesses_; }
  bool is_observed() const { return is_observed_; }

  // For a read that has just been found harmless.
  void pass_on_read(const void* code, std::uintptr_t address, std::size_t width) {
    const KnownSite& site = known_sites_[slot_of(code)];
    last_code_ = code;
    site.observer->access(
        {code, *site.array, address - site.start, width, false, AccessKind::plain});
  }

  [[gnu::always_inline]] void access(const void* code, std::uintptr_t address, std::size_t width,
                                     bool is_store, AccessKind kind) {
    if (is_store && has_possible_races_) before_store(address, kind);
    const KnownSite* site = &known_sites_[slot_of(code)];
    if (site->code != code || address - site->start >= site->bytes) {
      site = find({code, kind, is_store}, address, width);
      if (site == nullptr) return;
    }
    Array& array = *site->array;
    const std::size_t offset = address - site->start;
    if (offset + width > site->bytes || (site->has_gaps && is_in_gap(array, offset, width))) {
      return note_outside(running_thread(code, is_store, kind), array, offset, width);
    }
    if (site->observer != nullptr) {
      last_code_ = code;
      site->observer->access({code, array, offset, width, is_store, kind});
    }
    if (!site->has_history) return;

    LastAccesses* history = array.histories_at(offset, width);
    const Stamp stamp{ordering_.now(), static_cast<std::uint32_t>(place.rank), site->number};
    const std::size_t word = std::size_t{1} << array.word_bits();
    for (std::size_t at = offset; at < offset + width; at += word, ++history) {
      if (is_store || kind != AccessKind::plain) {
        record(array, at, *history, stamp);
      } else {
        read(array, at, *history, stamp);
      }
    }
  }

  void note_local_array(std::size_t bytes, SourceLine where);
  void note_launch_bounds() { may_lack_registers_ = false; }
  bool has_doubt() const { return doubt_.has_value(); }
  void doubt(const Finding& finding) { doubt_ = finding; }

  // Throws unless the copy goes from global to shared memory.
  void check_copy_spaces(const void* code, const void* target, const void* source);
  void finish_copy(void* target, std::size_t bytes);
  void bad_subscript(const void* code, const std::string& array_type, std::int64_t index);
  void misaligned(const void* code, const void* address, std::size_t alignment, bool is_store);

 private:
  static constexpr std::size_t SITE_SLOTS = 2048;

  // What an instruction touched last, which it nearly always touches again.
  struct KnownSite {
    const void* code;
    std::uintptr_t start;
    std::size_t bytes;
    Array* array;
    Observer* observer;
    std::uint32_t number;
    bool has_history, has_gaps;
  };

  // A race that the thread's next step may excuse: a store of the value that was there already, or
  // the read that starts a loop of atomicCAS.
  struct PossibleRace {
    Race race;
    std::string old_bytes;
  };

  struct Subscript {
    Actor actor;
    const Array* array;
    std::int64_t index;
  };

  struct EarlyRead {
    Actor actor;
    Array* array;
    std::size_t offset;
  };

  static std::size_t slot_of(const void* code) {
    return reinterpret_cast<std::uintptr_t>(code) / 8 % SITE_SLOTS;
  }

  static bool is_in_gap(const Array& array, std::size_t offset, std::size_t width) {
    return offset % array.stride_bytes + width > array.row_bytes;
  }

  Time horizon_of(const Array& array) const {
    return array.space == Space::shared ? ordering_.block_start() : ordering_.launch_start();
  }

  [[gnu::always_inline]] void read(Array& array, std::size_t offset, LastAccesses& history,
                                   Stamp stamp) {
    // Nearly every read follows a write that this block made before its last barrier.
    if (history.write.time < ordering_.block_start() ||
        history.write.time >= ordering_.barrier_time()) {
      check_source(array, offset, history, stamp);
    }
    if (history.last_read.rank != stamp.rank || history.last_read.time != stamp.time) {
      if (ordering_.precedes(history.earlier_read, horizon_of(array))) {
        history.earlier_read = history.last_read;
      }
    }
    history.last_read = stamp;
  }

  const KnownSite* find(const Site& site, std::uintptr_t address, std::size_t width);
  Array* array_near(std::uintptr_t address);
  void note_outside(const Actor& actor, const Array& array, std::ptrdiff_t offset,
                    std::size_t width);
  void before_store(std::uintptr_t address, AccessKind kind);
  void decide(const char* atomically_updated);
  void check_source(Array& array, std::size_t offset, const LastAccesses& history, Stamp stamp);
  void record(Array& array, std::size_t offset, LastAccesses& history, Stamp stamp);
  void remember_atomic(LastAccesses& history, Stamp stamp, Time horizon) const;
  bool is_race(const Array& array, Stamp earlier, Stamp later);
  Race race_of(const Array& array, std::size_t offset, const LastAccesses& history, Stamp earlier,
               Stamp later) const;
  Actor actor_of(Stamp stamp) const;
  void note_race(const Race& race);
  Finding with_cause(Finding finding, const void* code, const void* other_code = nullptr) const;
  Finding report_of(const Race& race) const;
  [[noreturn]] void fail(const Finding& finding, const void* code) const;
  void check_first_use(const Actor& actor, Array& array, std::size_t offset, std::size_t width);
  void check_aliases();
  [[noreturn]] void fail_for_early_read();

  std::uintptr_t stack_ = 0;
  std::size_t stack_bytes_ = 0;
  bool is_observed_;
  bool has_possible_races_ = false;
  Ordering ordering_;
  const LaunchPlan& plan_;
  SharedArrays shared_;
  std::optional<Array> variables_;  // the program's own: __device__, __constant__ and literals
  std::vector<PossibleRace> possible_races_;
  std::map<const void*, Subscript> subscripts_;
  std::optional<EarlyRead> early_read_;
  std::optional<Race> race_in_warp_;
  std::vector<const void*> stray_reads_;
  std::vector<Finding> stray_reports_;
  std::optional<Finding> doubt_;
  bool may_lack_registers_;
  std::map<int, std::size_t> local_arrays_;  // their bytes, by line
  bool has_overwritten_dynamic_ = false;     // a word of it, which nothing had read
  std::uint64_t accesses_ = 0;
  const void* last_code_ = nullptr;
  volatile bool is_overdue_ = false;
  KnownSite passing_site_{};
  std::array<KnownSite, SITE_SLOTS> known_sites_{};
};

// Set while a kernel's thread runs.
inline thread_local Checker* running_checker = nullptr;

}  // namespace emulator
