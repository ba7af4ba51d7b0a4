#include "src/emulator/runtime/host_watch.h"

#include <execinfo.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <map>
#include <set>
#include <tuple>

#include "src/emulator/crash_trap.h"
#include "src/emulator/runtime/allocations.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/streams.h"

extern "C" void* __libc_stack_end;

namespace emulator::runtime {
namespace {

struct Watches {
  // Those of reads sort first, so that the stricter ones are imposed over them.
  std::map<std::tuple<Use, char*, std::size_t>, int> counts;
  std::set<std::pair<char*, std::size_t>> imposed;
  std::set<char*> pages_read;  // by the host since then
  bool are_stale = false;
};

Watches& watches() { return lasting<Watches>(); }

char* page_of(const void* address) {
  return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(address) / getpagesize() *
                                 getpagesize());
}

// The first signal on a closed page opens it for reading. Another on that page means a store.
// Whether the work really uses that byte is known once it has run.
bool let_host_touch(const void* address, const std::vector<const void*>& calls) {
  const Allocation* const in = allocation_at(address);
  if (in == nullptr || (in->memory != Memory::pinned && in->memory != Memory::managed))
    return false;
  bool is_watched = false, is_closed = false;
  for (const auto& [watch, count] : watches().counts) {
    const auto& [use, start, bytes] = watch;
    if (address < start || address >= start + bytes) continue;
    is_watched = true;
    is_closed |= use != Use::read;
  }
  const bool is_read = is_closed && watches().pages_read.insert(page_of(address)).second;
  if (is_watched) note_host_access(address, is_read ? Use::read : Use::write, calls);
  return mprotect(page_of(address), 1, is_read ? PROT_READ : PROT_READ | PROT_WRITE) == 0;
}

bool stack_is_full(const void* address) {
  constexpr std::size_t BEYOND_THE_LIMIT = std::size_t{1} << 30;  // a huge array leaps past it
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const std::size_t depth =
      static_cast<const char*>(__libc_stack_end) - static_cast<const char*>(address);
  return stack.rlim_cur != RLIM_INFINITY && depth > stack.rlim_cur / 2 &&
         depth < stack.rlim_cur + BEYOND_THE_LIMIT / 16;
}

void on_crash(int signal, siginfo_t* details, void* /*context*/) {
  constexpr int INTERRUPTED = 2;  // after this function and the kernel's trampoline
  std::array<void*, 16> frames{};
  backtrace(frames.data(), frames.size());
  frames[INTERRUPTED] =
      static_cast<char*>(frames[INTERRUPTED]) + 1;  // as if it were a return address
  const std::vector<const void*> calls(frames.begin() + INTERRUPTED, frames.end());
  const void* const address = details->si_addr;

  const std::lock_guard lock(runtime_lock());
  if (signal == SIGSEGV && let_host_touch(address, calls)) return;
  in_call = true;
  const void* const code = innermost_in_source(calls);
  if (const std::string what = describe_forbidden(address); signal == SIGSEGV && !what.empty()) {
    conclude(finding_at(variable_shadowed_at(address) != nullptr ? Kind::fault : Kind::host_crash,
                        code, "host code uses " + what));
  }
  if (const Array* const near = global_array_near(reinterpret_cast<std::uintptr_t>(address));
      signal == SIGSEGV && near != nullptr) {
    const bool is_on_device = allocation_at(near->start)->memory == Memory::device;
    conclude(finding_at(
        Kind::host_crash, code,
        is_on_device
            ? "host code uses " + near->name +
                  ", which is on the GPU. Copy it with cudaMemcpy, and free it with cudaFree."
            : "host code reaches outside " + near->name +
                  ". Check the index, and free it with CUDA's own call."));
  }
  if (signal == SIGSEGV && stack_is_full(address)) {
    report(finding_at(
        Kind::host_crash, code,
        "the host's stack is full. Is a large array a local variable? Use new[] or std::vector."));
  } else {
    // Where no kernel or copy has run, a right program may trip over the missing data.
    report(finding_at(
        checking() == Checking::limits ? Kind::not_emulated : Kind::host_crash, code,
        signal == SIGFPE ? "host code divides an integer by zero." : "host code crashes here."));
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

[[gnu::constructor(101)]] void watch_host() {
  use_spare_stack();
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) handle_signal(signal, on_crash);
}

}  // namespace

Watch watch_over(const Allocation& allocation, char* start, std::size_t bytes, Use use) {
  const bool has_last_page = (allocation.owned || allocation.variable != nullptr) &&
                             start + bytes == allocation.start + allocation.bytes;
  char* const first = page_of(start + getpagesize() - 1);
  char* const end = page_of(start + bytes + (has_last_page ? getpagesize() - 1 : 0));
  return {first, end > first ? static_cast<std::size_t>(end - first) : 0, use};
}

void begin_watch(const Watch& watch) {
  ++watches().counts[{watch.use, watch.start, watch.bytes}];
  watches().are_stale = true;
}

void end_watch(const Watch& watch) {
  const auto found = watches().counts.find({watch.use, watch.start, watch.bytes});
  if (--found->second == 0) watches().counts.erase(found);
}

void lift_watches() {
  for (const auto& [start, bytes] : std::exchange(watches().imposed, {}))
    mprotect(start, bytes, PROT_READ | PROT_WRITE);
  watches().are_stale = true;
}

void impose_watches() {
  if (!std::exchange(watches().are_stale, false)) return;
  watches().pages_read.clear();
  for (const auto& [watch, count] : watches().counts) {
    const auto& [use, start, bytes] = watch;
    mprotect(start, bytes, use == Use::read ? PROT_READ : PROT_NONE);
    watches().imposed.emplace(start, bytes);
  }
}

}  // namespace emulator::runtime
