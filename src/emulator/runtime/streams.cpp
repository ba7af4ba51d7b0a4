#include "src/emulator/runtime/streams.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <utility>

#include "src/common/format.h"
#include "src/emulator/include/cpu_nvcc.h"
#include "src/emulator/runtime/allocations.h"
#include "src/emulator/runtime/calls.h"

namespace emulator::runtime {
namespace {

// A card's queue fills too, and the host then waits.
constexpr std::size_t MOST_UNFINISHED = 2048;
constexpr std::size_t MOST_FOOTPRINTS = 8192;
constexpr int DEFAULT_STREAM = 0, HOST = -1;
constexpr std::uintptr_t FIRST_HANDLE = 0x100;

struct Stream {
  bool waits_for_default = true;
  bool is_destroyed = false;
  std::shared_ptr<Queued> last{};
};

// Work that has run, or an access by the host, while other work was unfinished.
struct Past {
  std::vector<const void*> calls;
  const char* what;
  int stream;
  std::uint64_t number;
  std::uint64_t issued_by_then;  // later work comes after it, since the host has waited
  std::unique_ptr<Footprint> footprint;
};

struct Queues {
  std::map<int, Stream> streams{{DEFAULT_STREAM, {}}};
  int streams_made = 0;
  std::map<std::uint64_t, std::shared_ptr<Queued>> unfinished;
  std::uint64_t issued = 0;
  std::deque<Past> past;
  const Queued* running = nullptr;
  bool default_is_per_thread = false, is_abandoning = false;
};

Queues& queues() { return lasting<Queues>(); }

int number_of(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (handle == nullptr && queues().default_is_per_thread)) {
    static thread_local cudaStream_t own = create_stream(true);
    handle = own;
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return DEFAULT_STREAM;
  const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(handle) - FIRST_HANDLE;
  const auto found = queues().streams.find(static_cast<int>(number));
  if (number != 0 && number <= INT32_MAX && found != queues().streams.end() &&
      !found->second.is_destroyed)
    return found->first;
  throw Refusal{cudaErrorInvalidResourceHandle, "the stream was never created, or is destroyed."};
}

bool comes_after(const Queued& work, int stream, std::uint64_t number) {
  const auto found = work.follows.find(stream);
  return found != work.follows.end() && found->second >= number;
}

bool comes_after(const Queued& work, const Past& past) {
  return work.number > past.issued_by_then || comes_after(work, past.stream, past.number);
}

// For the work that is about to run: all that comes before it has run.
const Queued* first_unordered_with(const Queued& work,
                                   const std::function<bool(const Queued&)>& is_wanted) {
  if (queues().streams.size() == 1) return nullptr;
  for (const auto& [number, other] : queues().unfinished) {
    if (other->run && !comes_after(*other, work.stream, work.number) && is_wanted(*other))
      return other.get();
  }
  return nullptr;
}

const char* verb_of(Use use) {
  return use == Use::read ? "reads" : use == Use::write ? "writes" : "atomically updates";
}

Finding race_between(const Queued& work, const Past& past, const Footprint::Clash& clash) {
  const Allocation* const in = allocation_at(clash.address);
  const std::string element = in != nullptr && in->checked
                                  ? in->checked->element_at(clash.address - in->start)
                                  : "an element";
  const void* const other = innermost_in_source(past.calls);
  Finding finding =
      past.stream == HOST
          ? finding_at(
                Kind::fault, other,
                format("host code %s %s, but nothing has waited for the %s at %s, which %s it.\n"
                       "That call only joins a queue. Wait first, as with cudaDeviceSynchronize().",
                       verb_of(clash.other), element.c_str(), work.what,
                       place_of(work.code).c_str(), verb_of(clash.own)))
          : finding_at(Kind::fault, work.code,
                       format("this %s %s %s, which the %s at %s %s on another stream.\n"
                              "This is a race between streams: nothing makes one wait for the "
                              "other. Use one stream for both, or an event.",
                              work.what, verb_of(clash.own), element.c_str(), past.what,
                              place_of(other).c_str(), verb_of(clash.other)));
  finding.address = reinterpret_cast<std::uintptr_t>(clash.address);
  return finding;
}

void remember(Past past) {
  if (queues().past.size() == MOST_FOOTPRINTS) queues().past.pop_front();
  queues().past.push_back(std::move(past));
}

void run_and_compare(Queued& work) {
  Queues& all = queues();
  const auto is_unordered = [&](const Past& past) { return !comes_after(work, past); };
  const bool has_later_peer =
      first_unordered_with(work, [](const Queued&) { return true; }) != nullptr;
  const bool has_peer =
      has_later_peer || std::any_of(all.past.begin(), all.past.end(), is_unordered);
  auto footprint = has_peer ? std::make_unique<Footprint>() : nullptr;

  lift_watches();
  all.running = &work;
  std::exchange(work.run, nullptr)(footprint.get());
  all.running = nullptr;

  // The latest first: the host's store to a watched page is noted after a read of the same byte.
  for (auto past = all.past.rbegin(); has_peer && past != all.past.rend(); ++past) {
    const auto clash = is_unordered(*past) ? footprint->clash_with(*past->footprint) : std::nullopt;
    if (clash) throw Fault(race_between(work, *past, *clash));
  }
  if (has_later_peer)
    remember({{work.code}, work.what, work.stream, work.number, all.issued, std::move(footprint)});
}

void run(Queued& work) {
  queues().unfinished.erase(work.number);
  for (const auto& earlier : std::exchange(work.after, {}))
    work.ends = std::max(work.ends, earlier->ends);
  const Instant start = std::chrono::steady_clock::now();
  if (work.run) run_and_compare(work);
  work.ends += std::chrono::steady_clock::now() - start;
  work.is_done = true;
  for (const Watch& watch : work.watches) end_watch(watch);
}

void forget_what_is_over() {
  Queues& all = queues();
  const std::uint64_t oldest =
      all.unfinished.empty() ? all.issued + 1 : all.unfinished.begin()->first;
  while (!all.past.empty() && all.past.front().issued_by_then < oldest) all.past.pop_front();
  for (auto entry = all.streams.begin(); entry != all.streams.end();) {
    const Stream& stream = entry->second;
    entry = stream.is_destroyed && (!stream.last || stream.last->is_done) ? all.streams.erase(entry)
                                                                          : std::next(entry);
  }
}

// What was never waited for is still checked.
void finish_at_exit() {
  answer(nullptr, [] {
    queues().is_abandoning = true;
    finish_all();
  });
}

}  // namespace

// The default stream and the ordinary ones wait for each other.
std::vector<std::shared_ptr<Queued>> unfinished_in(cudaStream_t stream) {
  const int own = number_of(stream);
  const bool own_is_tied = queues().streams.at(own).waits_for_default;
  std::vector<std::shared_ptr<Queued>> ahead;
  for (const auto& [number, other] : queues().streams) {
    const bool is_tied = own_is_tied && other.waits_for_default &&
                         (own == DEFAULT_STREAM || number == DEFAULT_STREAM);
    if ((is_tied || number == own) && other.last && !other.last->is_done)
      ahead.push_back(other.last);
  }
  return ahead;
}

std::shared_ptr<Queued> enqueue(cudaStream_t stream, const Work& work,
                                const std::shared_ptr<Queued>& awaited) {
  Queues& all = queues();
  if (all.issued == 0) std::atexit(finish_at_exit);
  if (all.unfinished.size() >= MOST_UNFINISHED) finish({all.unfinished.begin()->second});
  auto queued = std::make_shared<Queued>(
      Queued{work, number_of(stream), all.issued + 1, unfinished_in(stream)});
  if (awaited && !awaited->is_done) queued->after.push_back(awaited);
  queued->ends = std::chrono::steady_clock::now();
  for (const auto& earlier : queued->after) {
    for (const auto& [other, number] : earlier->follows)
      queued->follows[other] = std::max(queued->follows[other], number);
  }
  queued->follows[queued->stream] = ++all.issued;
  all.streams.at(queued->stream).last = all.unfinished[queued->number] = queued;
  for (const Watch& watch : work.watches) begin_watch(watch);
  return queued;
}

void finish(const std::vector<std::shared_ptr<Queued>>& wanted) {
  std::uint64_t last = 0;
  for (const auto& work : wanted) last = std::max(last, work->number);
  auto& unfinished = queues().unfinished;
  for (auto next = unfinished.begin(); next != unfinished.end() && next->first <= last;) {
    const std::shared_ptr<Queued> work = next->second;
    const auto needs_it = [&](const auto& one) {
      return comes_after(*one, work->stream, work->number);
    };
    if (std::any_of(wanted.begin(), wanted.end(), needs_it)) run(*work);
    next = unfinished.upper_bound(work->number);
  }
  forget_what_is_over();
}

void finish(cudaStream_t stream) { finish(unfinished_in(stream)); }

void finish_all() {
  std::vector<std::shared_ptr<Queued>> lasts;
  for (const auto& [number, stream] : queues().streams) {
    if (stream.last) lasts.push_back(stream.last);
  }
  finish(lasts);
}

cudaStream_t create_stream(bool waits_for_default) {
  const int number = ++queues().streams_made;
  queues().streams[number].waits_for_default = waits_for_default;
  return reinterpret_cast<cudaStream_t>(FIRST_HANDLE + number);
}

void destroy_stream(cudaStream_t stream) {
  if (reinterpret_cast<std::uintptr_t>(stream) < FIRST_HANDLE) {
    throw Refusal{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed."};
  }
  queues().streams.at(number_of(stream)).is_destroyed = true;
}

void note_host_access(const void* address, Use use, const std::vector<const void*>& calls) {
  auto footprint = std::make_unique<Footprint>();
  footprint->add(address, 1, use);
  remember({calls, "host", HOST, 0, queues().issued, std::move(footprint)});
}

const Queued* last_unfinished(bool kernels_only) {
  const auto& unfinished = queues().unfinished;
  const auto found = std::find_if(unfinished.rbegin(), unfinished.rend(), [&](const auto& entry) {
    return entry.second->run && (entry.second->is_kernel || !kernels_only);
  });
  return found != unfinished.rend() ? found->second.get() : nullptr;
}

std::uint64_t works_issued() { return queues().issued; }

std::string describe_unordered_work(const void* array) {
  const Queued* const running = queues().running;
  if (running == nullptr) return "";
  const Queued& work = *running;
  const Queued* other =
      first_unordered_with(work, [&](const Queued& one) { return one.fills == array; });
  if (other == nullptr)
    other = first_unordered_with(
        work, [&](const Queued& one) { return one.is_kernel && one.number < work.number; });
  if (other == nullptr) return "";
  return format("Nothing makes this %s wait for the %s at %s, which %s it on another stream.",
                work.what, other->what, place_of(other->code).c_str(),
                other->is_kernel ? "may write" : "fills");
}

bool is_abandoning_work() { return queues().is_abandoning; }

}  // namespace emulator::runtime

using namespace emulator::runtime;

bool emulator::use_per_thread_default_stream() { return queues().default_is_per_thread = true; }

void emulator::expect_finished() {
  const std::lock_guard lock(runtime_lock());
  if (const Queued* const late = last_unfinished(/*kernels_only=*/false)) {
    report_once(Kind::suspicion, late->code, format("nothing has waited for this %s.", late->what));
  }
}
