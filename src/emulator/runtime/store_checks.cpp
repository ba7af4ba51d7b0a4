#include "src/emulator/runtime/store_checks.h"

#include <cstring>
#include <deque>
#include <mutex>

#include "src/emulator/program_tables.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/scheduler.h"
#include "src/emulator/wording.h"

namespace emulator {

alignas(1024) __thread char worker_dynamic_shared[MOST_SHARED + GUARD_AROUND_VARIABLE];

namespace runtime {
namespace {

constexpr std::size_t WINDOW_SLOTS = 256, PAGE_BITS = 12;

// An array that an earlier store to the same page has hit.
struct Window {
  std::uintptr_t start, end;
  bool is_recorded;
};

__thread Window windows[WINDOW_SLOTS];
__thread Footprint* recording;

// Thread-local variables lie equally far from each other in every thread.
struct WorkerVariable {
  const char* name;
  std::uintptr_t offset;
  std::size_t bytes;
};

struct WorkerVariables {
  std::mutex mutex;
  std::vector<WorkerVariable> all;
};

std::uintptr_t number_for(const volatile void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

Window window_on(Array& array, const Actor& actor, std::uintptr_t address, std::size_t bytes) {
  const std::uintptr_t start = number_for(array.start);
  array.guess_element(bytes);
  if (address < start || address + bytes > start + array.bytes)
    throw Fault(outside(actor, array, address - start, bytes));
  if (array.is_input)
    throw Fault(finding_of(
        actor, deed_of(actor, array, address - start) + ", which kernels may only read."));
  return {start, start + array.bytes, recording != nullptr && array.space == Space::global};
}

Window find_window(const Actor& actor, std::uintptr_t address, std::size_t bytes) {
  WorkerVariables& shared = lasting<WorkerVariables>();
  const std::lock_guard lock(shared.mutex);
  const auto is_near = [&](std::uintptr_t start, std::size_t size) {
    return address - start + GUARD_AROUND_VARIABLE / 2 < size + GUARD_AROUND_VARIABLE;
  };
  for (const WorkerVariable& variable : shared.all) {
    const std::uintptr_t start = number_for(&place) + variable.offset;
    if (!is_near(start, variable.bytes)) continue;
    Array array(variable.name, reinterpret_cast<void*>(start), variable.bytes, 4, Space::shared);
    array.knows_element = false;
    return window_on(array, actor, address, bytes);
  }
  if (is_near(number_for(worker_dynamic_shared), MOST_SHARED)) {
    Array array("shared", worker_dynamic_shared, scheduler->plan().shared_bytes, 4, Space::shared);
    array.is_dynamic = true;
    return window_on(array, actor, address, bytes);
  }
  if (Array* const array = global_array_near(address))
    return window_on(*array, actor, address, bytes);
  const void* const pointer = reinterpret_cast<void*>(address);
  throw Fault(wild(actor, pointer, scheduler->plan().other_memory->describe(pointer)));
}

[[gnu::noinline]] void check_fully(const void* code, std::uintptr_t address, std::size_t bytes,
                                   AccessKind kind) {
  if (!in_kernel || bytes == 0) return;
  Window& window = windows[(address >> PAGE_BITS) % WINDOW_SLOTS];
  without_unwinding([&] {
    if (address < window.start || address + bytes > window.end)
      window = find_window(running_thread(code, true, kind), address, bytes);
    if (window.is_recorded)
      recording->add(reinterpret_cast<void*>(address), bytes,
                     kind == AccessKind::atomic ? Use::atomic : Use::write);
  });
}

[[gnu::always_inline]] inline void check_store(const void* code, const void* pointer,
                                               std::size_t bytes, AccessKind kind) {
  const std::uintptr_t address = number_for(pointer);
  if (address - number_for(__builtin_frame_address(0)) < Fiber::STACK_BYTES)
    return;  // the thread's own
  const Window& window = windows[(address >> PAGE_BITS) % WINDOW_SLOTS];
  if (address < window.start || address + bytes > window.end || window.is_recorded)
    check_fully(code, address, bytes, kind);
}

[[gnu::constructor(101)]] void take_stores_of_headers() {
  on_unchecked_store = [](const void* code, const void* address, std::size_t bytes,
                          AccessKind kind) { check_store(code, address, bytes, kind); };
}

}  // namespace

StoreChecks::StoreChecks(Footprint* footprint) {
  std::memset(windows, 0, sizeof windows);
  recording = footprint;
}

StoreChecks::~StoreChecks() { recording = nullptr; }

}  // namespace runtime

bool declare_worker_shared(const volatile void* variable, std::size_t bytes, const char* name) {
  auto& shared = runtime::lasting<runtime::WorkerVariables>();
  const std::lock_guard lock(shared.mutex);
  shared.all.push_back({name, runtime::number_for(variable) - runtime::number_for(&place), bytes});
  return true;
}

}  // namespace emulator

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): the names are g++'s.
extern "C" {

#define DEFINE_HOOK(bytes)                                                               \
  void __asan_store##bytes##_noabort(const void* address) {                              \
    emulator::runtime::check_store(CALLER, address, bytes, emulator::AccessKind::plain); \
  }
DEFINE_HOOK(1)
DEFINE_HOOK(2)
DEFINE_HOOK(4)
DEFINE_HOOK(8)
DEFINE_HOOK(16)

void __asan_storeN_noabort(const void* address, std::size_t bytes) {
  emulator::runtime::check_store(CALLER, address, bytes, emulator::AccessKind::plain);
}

void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*unit*/) {}
void __asan_after_dynamic_init() {}
}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
