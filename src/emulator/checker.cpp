#include "src/emulator/checker.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/common/format.h"
#include "src/emulator/early_reads.h"
#include "src/emulator/launch_limits.h"
#include "src/emulator/scheduler.h"
#include "src/emulator/source_lines.h"

// The linker's marks around the whole program.
extern "C" char __executable_start[], _end[];

namespace emulator {
namespace {

// Before version 11, g++ does not tell volatile accesses from others, so a flag looks like data.
constexpr bool SEES_VOLATILE = __GNUC__ >= 11;

std::uintptr_t number_for(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool is_in_program(std::uintptr_t address) {
  return address >= number_for(__executable_start) && address < number_for(_end);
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

Checker::Checker(const LaunchPlan& plan)
    : is_observed_(plan.observer != nullptr),
      plan_(plan),
      shared_(plan.shared_bytes),
      may_lack_registers_(!plan.knows_registers) {}

void Checker::begin_block() {
  ordering_.begin_block();
  shared_.begin_block();
}

void Checker::throw_earlier_faults(const std::string& last_fault) const {
  std::vector<Finding> faults = stray_reports_;
  if (race_in_warp_) faults.push_back(report_of(*race_in_warp_));
  if (faults.empty()) return;
  Finding all = faults.front();
  for (std::size_t i = 1; i < faults.size(); ++i) all.text += "\n" + faults[i].text;
  if (!last_fault.empty()) all.text += "\n" + last_fault;
  throw Fault(all);
}

void Checker::throw_doubt() const {
  if (doubt_) throw NotEmulated(*doubt_);
}

void Checker::end_phase(bool is_last) {
  if (race_in_warp_) throw Fault(report_of(*std::exchange(race_in_warp_, std::nullopt)));
  if (early_read_) fail_for_early_read();
  if (is_last) return check_aliases();
  ordering_.pass_barrier();
  if (plan_.observer != nullptr) plan_.observer->barrier();
}

void Checker::fail_for_early_read() {
  const auto& [actor, array, offset] = *early_read_;
  const void* filling = nullptr;
  for (const KnownSite& known : known_sites_) {
    if (known.array == array && site_of({NEVER, 0, known.number}).is_store) filling = known.code;
  }
  fail(read_too_early(actor, *array, offset, filling, ordering_.block_start()), actor.code);
}

// Two names for the dynamic memory are right where the kernel keeps them apart. Then it uses all
// that the launch asked for.
void Checker::check_aliases() {
  if (!shared_.aliases || !std::exchange(has_overwritten_dynamic_, false)) return;
  const Array& dynamic = shared_.dynamic();
  const std::size_t tail = dynamic.bytes / 4;
  if (tail != 0 && dynamic.holds_poison(dynamic.bytes - tail, tail)) throw Fault(*shared_.aliases);
}

void Checker::give_up() {
  is_overdue_ = true;
  for (KnownSite& site : known_sites_) site.code = nullptr;
}

// nvcc keeps small arrays in registers, with about half as many again for addresses and operands.
void Checker::note_local_array(std::size_t bytes, SourceLine where) {
  constexpr std::size_t MOST_IN_REGISTERS = 1024;
  constexpr int SCALAR_REGISTERS = 16, MOST_REGISTERS = 255;
  if (!may_lack_registers_ || place.rank != 0 || bytes > MOST_IN_REGISTERS) return;
  local_arrays_[where.line << 11 | static_cast<int>(bytes)] = bytes;
  std::size_t words = 0;
  for (const auto& [key, size] : local_arrays_) words += size / 4;
  const int threads = scheduler->thread_count();
  const int registers =
      std::min(SCALAR_REGISTERS + static_cast<int>(words) * 3 / 2, MOST_REGISTERS);
  if (threads <= most_threads_with(registers)) return;
  may_lack_registers_ = false;
  doubt_ = finding_at(
      Finding::Kind::not_emulated, where.file, where.line,
      format("with these local arrays, %d threads may need more than a block's %d registers. "
             "Only nvcc can tell.\nUse a smaller block, or __launch_bounds__(%d).",
             threads, REGISTERS_OF_A_BLOCK, threads));
}

// --- Bounds

Array* Checker::array_near(std::uintptr_t address) {
  Array* const shared = is_in_program(address) ? shared_.near(address) : nullptr;
  return shared != nullptr ? shared : global_array_near(address);
}

const Checker::KnownSite* Checker::find(const Site& site, std::uintptr_t address,
                                        std::size_t width) {
  const Actor actor = running_thread(site.code, site.is_store, site.kind);
  if (is_overdue_) throw NeverFinishes(overdue(actor, plan_.time_limit));
  if (address - number_for(plan_.arguments.start) < plan_.arguments.bytes) return nullptr;

  KnownSite& known = known_sites_[slot_of(site.code)];
  Array* array = array_near(address);
  const bool is_inside = array != nullptr && distance_from(*array, address) == 0;
  const bool is_beside_shared = array != nullptr && array->space == Space::shared;
  const OtherMemory* const other = plan_.other_memory;
  if (!is_inside && !is_beside_shared && other == nullptr && is_in_program(address)) {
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

  if (array == nullptr) {
    const void* const pointer = reinterpret_cast<void*>(address);
    if (other != nullptr && !site.is_store && other->is_constant(pointer)) return nullptr;
    if (std::count(stray_reads_.begin(), stray_reads_.end(), site.code) != 0) {
      throw Fault(Finding{});  // the same fault, further out
    }
    const std::string what = other != nullptr ? other->describe(pointer) : "";
    if (known.code != site.code || !what.empty()) fail(wild(actor, pointer, what), site.code);
    fail(outside(actor, *known.array, address - known.start, width), site.code);
  }
  array->guess_element(width);
  if (!is_inside) {
    note_outside(actor, *array, address - number_for(array->start), width);
    return nullptr;
  }
  check_first_use(actor, *array, address - number_for(array->start), width);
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

// What holds for every access of one instruction to one array.
void Checker::check_first_use(const Actor& actor, Array& array, std::size_t offset,
                              std::size_t width) {
  if (array.is_input && actor.is_store) {
    fail(finding_of(actor, deed_of(actor, array, offset) + ", which kernels may only read.",
                    array.start + offset),
         actor.code);
  }
  if (array.space != Space::shared) return;
  shared_.touch(array, actor.code);
  const bool is_vector =
      (width == 8 || width == 16) && width > array.element_bytes && offset % width == 0;
  const Array* const before =
      is_vector && !plan_.bounds_only ? shared_.misaligner_of(array, width) : nullptr;
  if (before == nullptr) return;
  throw Fault(finding_of(array.declared,
                         format("takes %zu bytes of %s at once at line %d, but nothing aligns %s: "
                                "on a card it may follow the %zu bytes of %s.\n"
                                "Declare it __align__(%zu).",
                                width, array.name.c_str(), line_of(actor.code).line,
                                array.name.c_str(), before->bytes, before->name.c_str(), width)));
}

void Checker::note_outside(const Actor& actor, const Array& array, std::ptrdiff_t offset,
                           std::size_t width) {
  constexpr std::size_t MOST_REPORTS = 4;
  // A whole program's guards cannot be read.
  if (actor.is_store || plan_.bounds_only || plan_.other_memory != nullptr) {
    fail(outside(actor, array, offset, width), actor.code);
  }
  if (std::count(stray_reads_.begin(), stray_reads_.end(), actor.code) != 0) return;
  stray_reads_.push_back(actor.code);
  const Finding report = with_cause(outside(actor, array, offset, width), actor.code);
  const auto is_alike = [&](const Finding& other) {
    return other.line == report.line &&
           global_array_near(other.address) == global_array_near(report.address) &&
           shared_.near(other.address) == shared_.near(report.address);
  };
  if (stray_reports_.size() == MOST_REPORTS) throw Fault(Finding{});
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
  fail(finding_of(running_thread(code), format("uses index %lld in an array of type %s.",
                                               static_cast<long long>(index), array_type.c_str())),
       code);
}

void Checker::misaligned(const void* code, const void* address, std::size_t alignment,
                         bool is_store) {
  // nvcc keeps a thread's own arrays in registers, or aligns them as it needs.
  if (is_private(number_for(address))) return;
  fail(emulator::misaligned(running_thread(code, is_store), array_near(number_for(address)),
                            static_cast<const char*>(address), alignment),
       code);
}

// --- Races, and reads that come too early

bool Checker::is_race(const Array& array, Stamp earlier, Stamp later) {
  if (earlier.time == IN_FLIGHT) return true;
  if (ordering_.precedes(earlier, horizon_of(array))) return false;

  // Flags are there to be raced for. But volatile with no fence is the old warp-synchronous style.
  const auto is_flag = [&](const Site& site) {
    return site.kind == AccessKind::atomic ||
           (site.kind == AccessKind::is_volatile && (!site.is_store || ordering_.has_fences()));
  };
  if (is_flag(site_of(earlier)) && is_flag(site_of(later))) return false;
  if (SEES_VOLATILE || !ordering_.has_fences()) return true;
  if (!doubt_)
    doubt_ = finding_of(actor_of(later),
                        "may be in a race, or may use a volatile flag. Before version 11, g++ does "
                        "not tell which.");
  return false;
}

void Checker::check_source(Array& array, std::size_t offset, const LastAccesses& history,
                           Stamp stamp) {
  const bool is_shared = array.space == Space::shared;
  if (is_shared ? history.write.time < ordering_.block_start() : history.write.time == NEVER) {
    if (early_read_ || !array.holds_poison(offset, std::size_t{1} << array.word_bits())) return;
    early_read_ = {actor_of(stamp), &array, offset};
    // In shared memory, a thread whose turn is yet to come may write it, which makes this a race.
    if (!is_shared) fail_for_early_read();
  } else if (is_race(array, history.write, stamp)) {
    const Race race = race_of(array, offset, history, history.write, stamp);
    if (race.earlier.kind != AccessKind::atomic) return note_race(race);
    possible_races_.push_back({race, ""});
    has_possible_races_ = true;
  }
}

// Any access but a plain read.
void Checker::record(Array& array, std::size_t offset, LastAccesses& history, Stamp stamp) {
  const Site site = site_of(stamp);
  const char* const address = array.start + offset;
  const bool is_atomic = site.kind == AccessKind::atomic;
  const bool is_flag = is_atomic || site.kind == AccessKind::is_volatile;
  if (is_flag && (is_atomic || !site.is_store)) ordering_.acquire(address);
  if (!site.is_store) return read(array, offset, history, stamp);

  if (is_atomic) check_source(array, offset, history, stamp);
  for (const Stamp earlier : {history.last_read, history.earlier_read}) {
    if (is_race(array, earlier, stamp)) note_race(race_of(array, offset, history, earlier, stamp));
  }
  if (is_race(array, history.write, stamp)) {
    const Race race = race_of(array, offset, history, history.write, stamp);
    if (race.earlier_is_unfinished || race.earlier.kind == AccessKind::atomic) note_race(race);
    possible_races_.push_back({race, {address, std::size_t{1} << array.word_bits()}});
    has_possible_races_ = true;
  }
  if (is_flag) ordering_.release(address, array.space);
  if (array.space == Space::global && history.write.time < ordering_.launch_start())
    scheduler->note_progress();
  if (array.is_dynamic && history.write.time >= ordering_.barrier_time() &&
      history.write.site != stamp.site && history.last_read.time < history.write.time) {
    has_overwritten_dynamic_ = true;
  }

  if (is_atomic) return remember_atomic(history, stamp, horizon_of(array));
  history.write = stamp;
  if (site.kind == AccessKind::async) history.write.time = IN_FLIGHT;
}

// Atomics do not race with each other, so they must not push out the plain access that they may
// race with. Of those that nothing orders, the first stays as the write and the last as a read.
void Checker::remember_atomic(LastAccesses& history, Stamp stamp, Time horizon) const {
  const auto keep_if_plain = [&](Stamp old) {
    if (old.time >= horizon && site_of(old).kind != AccessKind::atomic) history.earlier_read = old;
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
void Checker::before_store(std::uintptr_t address, AccessKind kind) {
  decide(kind == AccessKind::atomic ? reinterpret_cast<const char*>(address) : nullptr);
}

void Checker::decide(const char* atomically_updated) {
  for (const auto& [race, old_bytes] : possible_races_) {
    const char* const address = race.array->start + race.offset;
    const bool is_harmless =
        race.later.is_store
            ? std::memcmp(address, old_bytes.data(), old_bytes.size()) == 0
            : number_for(address) - number_for(atomically_updated) < sizeof(std::uint64_t);
    if (!is_harmless) note_race(race);
  }
  possible_races_.clear();
  has_possible_races_ = false;
}

void Checker::check_copy_spaces(const void* code, const void* target, const void* source) {
  const auto is_shared = [&](const void* address) {
    return shared_.near(number_for(address)) != nullptr;
  };
  if (is_shared(target) && !is_shared(source) && !is_private(number_for(source))) return;
  fail(finding_of(running_thread(code),
                  "starts a __pipeline_memcpy_async that does not go from global to shared memory, "
                  "as it must.",
                  target),
       code);
}

void Checker::finish_copy(void* target, std::size_t bytes) {
  Array* const array = array_near(number_for(target));
  if (plan_.bounds_only || array == nullptr || distance_from(*array, number_for(target)) != 0) {
    return;
  }
  LastAccesses* const first = array->histories_at(static_cast<char*>(target) - array->start, bytes);
  for (std::size_t i = 0; i < bytes >> array->word_bits(); ++i) {
    first[i].write.time = ordering_.now();
  }
}

// --- Reports

Actor Checker::actor_of(Stamp stamp) const {
  const Site& site = site_of(stamp);
  return {site.code, static_cast<int>(stamp.rank), ordering_.block_at(stamp.time), site.is_store,
          site.kind};
}

Race Checker::race_of(const Array& array, std::size_t offset, const LastAccesses& history,
                      Stamp earlier, Stamp later) const {
  const bool read_it_too = site_of(earlier).is_store && history.last_read.rank == earlier.rank &&
                           history.last_read.time == earlier.time;
  return {actor_of(later), actor_of(earlier),         &array,
          offset,          earlier.time == IN_FLIGHT, read_it_too};
}

// A race within a warp waits for the next barrier. If warps race by then too, the cure is another.
void Checker::note_race(const Race& race) {
  if (!is_within_warp(race) || race.earlier_is_unfinished) {
    race_in_warp_.reset();
    throw Fault(report_of(race));
  }
  if (!race_in_warp_) race_in_warp_ = race;
}

Finding Checker::report_of(const Race& race) const {
  Finding finding = with_cause(raced(race), race.later.code, race.earlier.code);
  if (race.array->is_dynamic && shared_.aliases && race.later.is_store && race.earlier.is_store) {
    finding.text += "\n" + shared_.aliases->text;
  }
  return finding;
}

Finding Checker::with_cause(Finding finding, const void* code, const void* other_code) const {
  for (const auto& [at, subscript] : subscripts_) {
    const std::vector<CodeLine> lines = lines_of_codes({at, code, other_code});
    if (lines[0].line == 0 || !(lines[0] == lines[1] || lines[0] == lines[2])) continue;
    const std::size_t distance = distance_from(*subscript.array, finding.address);
    if (distance > 0 && distance < GUARD_AROUND_SHARED) break;  // the message names it already
    Finding cause = finding_of(
        subscript.actor,
        format("uses index %lld, which is beyond %s. It leads to this:\n",
               static_cast<long long>(subscript.index), subscript.array->form().c_str()) +
            finding.text);
    cause.address = finding.address;
    return cause;
  }
  return finding;
}

void Checker::fail(const Finding& finding, const void* code) const {
  throw Fault(with_cause(finding, code));
}

void stop_kernel(const std::string& what_thread_did) {
  const void* const code = running_checker != nullptr ? running_checker->last_code() : nullptr;
  throw Fault(finding_of(running_thread(code), what_thread_did));
}

}  // namespace emulator
