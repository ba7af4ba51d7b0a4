#include "src/emulator/checker.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/source_lines.h"

// The linker's marks around the whole program.
extern "C" char __executable_start[], _end[];

namespace emulator {
namespace {

// Before version 11, g++ does not tell volatile accesses from others, so a flag looks like data.
constexpr bool SEES_VOLATILE = __GNUC__ >= 11;

std::uintptr_t number_for(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

std::size_t distance_from(const Array& array, std::uintptr_t address) {
  const std::uintptr_t start = number_for(array.start);
  if (address < start) return start - address;
  return address - start < array.bytes ? 0 : address - start - array.bytes + 1;
}

// Whether a type such as "'float [16]'" is that of the array, or of one of its rows.
bool is_part_of(const Array& array, const std::string& type) {
  const std::size_t bracket = type.find('[');
  std::string ending = "'";
  for (auto extent = array.extents.rbegin(); extent != array.extents.rend(); ++extent) {
    ending = format("[%zu]", *extent) + ending;
    if (bracket != std::string::npos && type.substr(bracket) == ending) return true;
  }
  return false;
}

}  // namespace

void (*on_host_access)(const void*, const void*, std::size_t, bool) = nullptr;

Checker::Checker(const LaunchPlan& plan)
    : is_observed_(plan.observer != nullptr), plan_(plan), shared_(plan.shared_bytes) {}

void Checker::begin_block() {
  ordering_.begin_block();
  shared_.begin_block();
}

void Checker::end_launch(const std::string& last_fault) const {
  std::string text;
  for (const std::string& report : stray_reports_) text += report + "\n";
  if (race_in_warp_) text += report_of(*race_in_warp_) + "\n";
  if (text.empty()) return;
  throw KernelFault(last_fault.empty() ? text.substr(0, text.size() - 1) : text + last_fault);
}

void Checker::end_phase() {
  if (race_in_warp_) throw KernelFault(report_of(*std::exchange(race_in_warp_, std::nullopt)));
  if (!early_read_) return;
  const auto& [actor, array, offset] = *early_read_;
  std::string text = unwritten_text(actor, *array, offset);
  for (const KnownSite& known : known_sites_) {
    if (known.array != array || array->space != Space::shared) continue;
    const Site& site = site_of({NEVER, 0, known.number});
    if (!site.is_store) continue;
    text += " It is filled at " + place_beside(site.code, actor.code) + ".";
    break;
  }
  fail(text, actor.code);
}

void Checker::give_up() {
  is_overdue_ = true;
  for (KnownSite& site : known_sites_) site.code = nullptr;
}

void Checker::fail_as_overdue(const void* code) const {
  throw NeverFinishes(
      opening(running_thread(code)) +
      format(" does not finish: it is still here after %.0f s.\nCheck that each loop around this "
             "line advances, and that no block waits for a later one.",
             plan_.patience_seconds));
}

// --- Bounds

Array* Checker::array_near(std::uintptr_t address) {
  if (address >= number_for(__executable_start) && address < number_for(_end)) {
    if (Array* shared = shared_.near(address)) return shared;
  }
  Array* nearest = nullptr;
  std::size_t shortest = GUARD_AROUND_GLOBAL;
  for (Array* array : global_arrays()) {
    const std::size_t distance = distance_from(*array, address);
    if (distance >= shortest || (variables_ && array == &*variables_)) continue;
    nearest = array;
    shortest = distance;
  }
  return nearest;
}

const Checker::KnownSite* Checker::find(const Site& site, std::uintptr_t address,
                                        std::size_t width) {
  if (is_overdue_) fail_as_overdue(site.code);
  if (address - number_for(plan_.arguments.start) < plan_.arguments.bytes) return nullptr;

  KnownSite& known = known_sites_[slot_of(site.code)];
  Array* array = array_near(address);
  const bool is_inside = array != nullptr && distance_from(*array, address) == 0;
  const bool is_beside_shared = array != nullptr && array->space == Space::shared;
  if (!is_inside && !is_beside_shared && address >= number_for(__executable_start) &&
      address < number_for(_end)) {
    if (!variables_) {
      variables_.emplace("a static or __device__ variable", __executable_start,
                         _end - __executable_start);
      variables_->has_indices = false;
    }
    passing_site_ = {site.code,
                     number_for(__executable_start),
                     variables_->bytes,
                     &*variables_,
                     nullptr,
                     number_of(site),
                     !plan_.bounds_only,
                     false};
    return &passing_site_;
  }

  const Actor actor = running_thread(site.code, site.is_store, site.manner);
  if (array == nullptr && std::count(stray_reads_.begin(), stray_reads_.end(), site.code) != 0) {
    throw KernelFault("");  // the same fault, further out
  }
  if (array == nullptr && known.code == site.code) {
    const std::ptrdiff_t offset = address - known.start;
    fail(outside_text(actor, *known.array, offset, width), site.code);
  }
  if (array == nullptr) fail(wild_text(actor, reinterpret_cast<void*>(address)), site.code);
  if (!is_inside) {
    note_outside(actor, *array, address - number_for(array->start), width);
    return nullptr;
  }
  if (array->space == Space::shared) shared_.touch(*array, site.code);
  if (array->is_input && site.is_store) {
    fail(format("%s writes %s, which is an input.", opening(actor).c_str(),
                array->element_at(address - number_for(array->start)).c_str()),
         site.code);
  }
  known = {site.code,
           number_for(array->start),
           array->bytes,
           array,
           plan_.observer,
           number_of(site),
           !plan_.bounds_only && !array->is_input,
           array->row_bytes < array->stride_bytes};
  return &known;
}

void Checker::note_outside(const Actor& actor, const Array& array, std::ptrdiff_t offset,
                           std::size_t width) {
  constexpr std::size_t MOST_REPORTS = 4;
  if (actor.is_store || plan_.bounds_only)
    fail(outside_text(actor, array, offset, width), actor.code);
  if (std::count(stray_reads_.begin(), stray_reads_.end(), actor.code) != 0) return;
  stray_reads_.push_back(actor.code);
  const std::string report = with_cause(outside_text(actor, array, offset, width), actor.code);
  const auto is_alike = [&](const std::string& other) {
    return starts_with(other, prefix_for(actor.code)) &&
           contains(other, " outside " + array.name + ",");
  };
  if (stray_reports_.size() == MOST_REPORTS) throw KernelFault("");
  if (std::none_of(stray_reports_.begin(), stray_reports_.end(), is_alike))
    stray_reports_.push_back(report);
}

// Kernels walk a whole shared tile as tile[0][i], which works on every card. So there, a subscript
// beyond its row is blamed only if a fault follows from that line.
void Checker::bad_subscript(const void* code, const std::string& array_type, std::int64_t index) {
  if (subscripts_.count(code) != 0) return;
  for (const Array* array : shared_.in_use()) {
    if (array->is_dynamic || !is_part_of(*array, array_type)) continue;
    subscripts_.emplace(code, Subscript{running_thread(code), array, index});
    return;
  }
  fail(format("%s uses index %lld in an array of type %s.", opening(running_thread(code)).c_str(),
              static_cast<long long>(index), array_type.c_str()),
       code);
}

void Checker::misaligned(const void* code, const void* address, std::size_t alignment,
                         bool is_store) {
  // nvcc keeps a thread's own arrays in registers, or aligns them as it needs.
  if (is_private(number_for(address))) return;
  fail(misaligned_text(running_thread(code, is_store), array_near(number_for(address)),
                       static_cast<const char*>(address), alignment),
       code);
}

// --- Races, and reads that come too early

bool Checker::is_race(const Array& array, Stamp earlier, Stamp later) const {
  if (earlier.time == IN_FLIGHT) return true;
  if (ordering_.precedes(earlier, horizon_of(array))) return false;
  if (!SEES_VOLATILE && ordering_.has_fences()) return false;

  // Flags are there to be raced for. But volatile with no fence is the old warp-synchronous style.
  const auto is_flag = [&](const Site& site) {
    return site.manner == Manner::atomic ||
           (site.manner == Manner::is_volatile && (!site.is_store || ordering_.has_fences()));
  };
  return !is_flag(site_of(earlier)) || !is_flag(site_of(later));
}

void Checker::check_source(const Array& array, std::size_t offset, const History& history,
                           Stamp stamp) {
  const bool is_shared = array.space == Space::shared;
  if (history.write.time < (is_shared ? ordering_.block_start() : BY_HOST)) {
    if (early_read_ || !array.holds_poison(offset, std::size_t{1} << array.word_bits())) return;
    early_read_ = {actor_of(stamp), &array, offset};
    // In shared memory, a thread whose turn is yet to come may write it, which makes this a race.
    if (!is_shared) end_phase();
  } else if (is_race(array, history.write, stamp)) {
    const Race race = race_of(array, offset, history, history.write, stamp);
    if (race.earlier.manner != Manner::atomic) return note_race(race);
    undecided_.push_back({race, ""});
    is_waiting_to_decide_ = true;
  }
}

// Any access but a plain read.
void Checker::record(const Array& array, std::size_t offset, History& history, Stamp stamp) {
  const Site site = site_of(stamp);
  const char* const address = array.start + offset;
  const bool is_atomic = site.manner == Manner::atomic;
  const bool is_flag = is_atomic || site.manner == Manner::is_volatile;
  if (is_flag && (is_atomic || !site.is_store)) ordering_.acquire(address);
  if (!site.is_store) return read(array, offset, history, stamp);

  if (is_atomic) check_source(array, offset, history, stamp);
  for (const Stamp earlier : {history.last_read, history.earlier_read}) {
    if (is_race(array, earlier, stamp)) note_race(race_of(array, offset, history, earlier, stamp));
  }
  if (is_race(array, history.write, stamp)) {
    const Race race = race_of(array, offset, history, history.write, stamp);
    if (race.earlier_is_unfinished || race.earlier.manner == Manner::atomic) note_race(race);
    undecided_.push_back({race, {address, std::size_t{1} << array.word_bits()}});
    is_waiting_to_decide_ = true;
  }
  if (is_flag) ordering_.release(address, array.space);

  if (is_atomic) return remember_atomic(history, stamp, horizon_of(array));
  history.write = stamp;
  if (site.manner == Manner::async) history.write.time = IN_FLIGHT;
}

// Atomics do not race with each other, so they must not push out the plain access that they may
// race with. Of those that nothing orders, the first stays as the write and the last as a read.
void Checker::remember_atomic(History& history, Stamp stamp, Time horizon) const {
  const auto keep_if_plain = [&](Stamp old) {
    if (old.time >= horizon && site_of(old).manner != Manner::atomic) history.earlier_read = old;
  };
  const bool starts_this_update =
      history.last_read.rank == stamp.rank && history.last_read.time == stamp.time;
  if (!starts_this_update) keep_if_plain(history.last_read);
  history.last_read = stamp;
  if (!ordering_.precedes(history.write, horizon)) return;
  keep_if_plain(history.write);
  history.write = stamp;
}

// The thread's earlier stores have been made by now.
void Checker::before_store(std::uintptr_t address, Manner manner) {
  decide(manner == Manner::atomic ? reinterpret_cast<const char*>(address) : nullptr);
}

void Checker::decide(const char* atomically_updated) {
  for (const auto& [race, old_bytes] : undecided_) {
    const char* const address = race.array->start + race.offset;
    const bool is_harmless =
        race.later.is_store
            ? std::memcmp(address, old_bytes.data(), old_bytes.size()) == 0
            : number_for(address) - number_for(atomically_updated) < sizeof(std::uint64_t);
    if (!is_harmless) note_race(race);
  }
  undecided_.clear();
  is_waiting_to_decide_ = false;
}

void Checker::finish_copy(void* target, std::size_t bytes) {
  Array* const array = array_near(number_for(target));
  if (plan_.bounds_only || array == nullptr || distance_from(*array, number_for(target)) != 0) {
    return;
  }
  History* const first = array->histories_at(static_cast<char*>(target) - array->start, bytes);
  for (std::size_t i = 0; i < bytes >> array->word_bits(); ++i) {
    first[i].write.time = ordering_.now();
  }
}

// --- Reports

Actor Checker::actor_of(Stamp stamp) const {
  const Site& site = site_of(stamp);
  return {site.code, static_cast<int>(stamp.rank), ordering_.block_at(stamp.time), site.is_store,
          site.manner};
}

Race Checker::race_of(const Array& array, std::size_t offset, const History& history, Stamp earlier,
                      Stamp later) const {
  const bool read_it_too = site_of(earlier).is_store && history.last_read.rank == earlier.rank &&
                           history.last_read.time == earlier.time;
  return {actor_of(later), actor_of(earlier),         &array,
          offset,          earlier.time == IN_FLIGHT, read_it_too};
}

// A race within a warp waits for the next barrier. If warps race by then too, the cure is another.
void Checker::note_race(const Race& race) {
  if (!is_within_warp(race) || race.earlier_is_unfinished) {
    race_in_warp_.reset();
    throw KernelFault(report_of(race));
  }
  if (!race_in_warp_) race_in_warp_ = race;
}

std::string Checker::report_of(const Race& race) const {
  return with_cause(race_text(race), race.later.code, race.earlier.code);
}

std::string Checker::with_cause(const std::string& text, const void* code,
                                const void* other_code) const {
  for (const auto& [at, subscript] : subscripts_) {
    const std::vector<CodeLine> lines = lines_of({at, code, other_code});
    if (lines[0].line == 0 || !(lines[0] == lines[1] || lines[0] == lines[2])) continue;
    if (contains(text, " outside " + subscript.array->name + ",")) break;
    return format("%s uses index %lld, which is beyond %s. It leads to this:\n%s",
                  opening(subscript.actor).c_str(), static_cast<long long>(subscript.index),
                  subscript.array->form().c_str(), text.c_str());
  }
  return text;
}

void Checker::fail(const std::string& text, const void* code) const {
  throw KernelFault(with_cause(text, code));
}

void stop_kernel(const std::string& what_thread_did) {
  const void* const code = running_checker != nullptr ? running_checker->last_code() : nullptr;
  throw KernelFault(opening(running_thread(code)) + " " + what_thread_did);
}

}  // namespace emulator
