// Judges each access of a traced kernel as it is made: its bounds, whether the memory has been
// written, and whether another thread's access races with it. A fault throws KernelFault, but for a
// read beyond an edge: that does no harm here, so the kernel runs on to show its other faults.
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
    if (!undecided_.empty()) decide(nullptr);
  }
  // All threads have reached a barrier, or returned.
  void end_phase();
  // Throws what has been put off, followed by the fault that has ended the launch, if any.
  void end_launch(const std::string& last_fault) const;
  // Makes the next access to an array throw NeverFinishes. Safe in a signal handler.
  void give_up();
  [[noreturn]] void fail_as_overdue(const void* code) const;

  Ordering& ordering() { return ordering_; }
  const void* last_code() const { return last_code_; }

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

  bool is_observed() const { return is_observed_; }

  // For a read that has just been found harmless.
  void pass_on_read(const void* code, std::uintptr_t address, std::size_t width) {
    const KnownSite& site = known_sites_[slot_of(code)];
    last_code_ = code;
    site.observer->access({code, *site.array, address - site.start, width, false, Manner::plain});
  }

  [[gnu::always_inline]] void access(const void* code, std::uintptr_t address, std::size_t width,
                                     bool is_store, Manner manner) {
    if (is_store && is_waiting_to_decide_) before_store(address, manner);
    const KnownSite* site = &known_sites_[slot_of(code)];
    if (site->code != code || address - site->start >= site->bytes) {
      site = find({code, manner, is_store}, address, width);
      if (site == nullptr) return;
    }
    Array& array = *site->array;
    const std::size_t offset = address - site->start;
    if (offset + width > site->bytes || (site->has_gaps && is_in_gap(array, offset, width))) {
      return note_outside(running_thread(code, is_store, manner), array, offset, width);
    }
    if (site->observer != nullptr) {
      last_code_ = code;
      site->observer->access({code, array, offset, width, is_store, manner});
    }
    if (!site->has_history) return;

    History* history = array.histories_at(offset, width);
    const Stamp stamp{ordering_.now(), static_cast<std::uint32_t>(place.rank), site->number};
    const std::size_t word = std::size_t{1} << array.word_bits();
    for (std::size_t at = offset; at < offset + width; at += word, ++history) {
      if (is_store || manner != Manner::plain) {
        record(array, at, *history, stamp);
      } else {
        read(array, at, *history, stamp);
      }
    }
  }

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
  struct Undecided {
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
    const Array* array;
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

  [[gnu::always_inline]] void read(const Array& array, std::size_t offset, History& history,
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
  void before_store(std::uintptr_t address, Manner manner);
  void decide(const char* atomically_updated);
  void check_source(const Array& array, std::size_t offset, const History& history, Stamp stamp);
  void record(const Array& array, std::size_t offset, History& history, Stamp stamp);
  void remember_atomic(History& history, Stamp stamp, Time horizon) const;
  bool is_race(const Array& array, Stamp earlier, Stamp later) const;
  Race race_of(const Array& array, std::size_t offset, const History& history, Stamp earlier,
               Stamp later) const;
  Actor actor_of(Stamp stamp) const;
  void note_race(const Race& race);
  std::string with_cause(const std::string& text, const void* code,
                         const void* other_code = nullptr) const;
  std::string report_of(const Race& race) const;
  [[noreturn]] void fail(const std::string& text, const void* code) const;

  std::uintptr_t stack_ = 0;
  std::size_t stack_bytes_ = 0;
  bool is_observed_;
  bool is_waiting_to_decide_ = false;
  Ordering ordering_;
  const LaunchPlan& plan_;
  SharedArrays shared_;
  std::optional<Array> variables_;  // the program's own: __device__, __constant__ and literals
  std::vector<Undecided> undecided_;
  std::map<const void*, Subscript> subscripts_;
  std::optional<EarlyRead> early_read_;
  std::optional<Race> race_in_warp_;
  std::vector<const void*> stray_reads_;
  std::vector<std::string> stray_reports_;
  const void* last_code_ = nullptr;
  volatile bool is_overdue_ = false;
  KnownSite passing_site_{};
  std::array<KnownSite, SITE_SLOTS> known_sites_{};
};

// Set while a kernel's thread runs.
inline thread_local Checker* running_checker = nullptr;

}  // namespace emulator
