// A traced copy is compiled with g++'s sanitizers, which call a hook before every load and store,
// and at a bad subscript or alignment. This file supplies the hooks in place of their libraries,
// so that plain pointers in unchanged source can be checked. The accesses that CUDA's headers make
// come here too.

#include <cstring>

#include "src/common/format.h"
#include "src/emulator/checker.h"
#include "src/emulator/scheduler.h"

namespace emulator {
namespace {

template <typename Check>
[[gnu::always_inline]] inline void with_checker(Check check) {
  Checker* const checker = running_checker;
  if (checker != nullptr)
    without_unwinding([&]() __attribute__((always_inline)) { check(*checker); });
}

[[gnu::always_inline]] inline void note(const void* code, const volatile void* pointer,
                                        std::size_t width, bool is_store, AccessKind kind) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (running_checker == nullptr) {
    if (!is_store || !in_kernel || on_unchecked_store == nullptr) return;
    return on_unchecked_store(code, const_cast<const void*>(pointer), width, kind);
  }
  if (is_store) running_checker->count_access();
  if (running_checker->is_private(address)) return;
  if (kind == AccessKind::is_volatile && !is_store) scheduler->count_poll();
  with_checker([&](Checker & checker) __attribute__((always_inline)) {
    checker.access(code, address, width, is_store, kind);
  });
}

void note_any(const void* code, const volatile void* pointer, std::size_t width, bool is_store,
              AccessKind kind) {
  if (width != 0) note(code, pointer, width, is_store, kind);
}

void note_struct(const void* code, const void* pointer, std::size_t bytes, bool is_store) {
  if (running_checker != nullptr && running_checker->is_observed())
    scheduler->plan().observer->copies_struct(code);
  note_any(code, pointer, bytes, is_store, AccessKind::plain);
}

// These are most of a kernel's time, so the commonest cases are settled before any call.
template <std::size_t WIDTH>
[[gnu::noinline]] void note_read_fully(const void* code, const void* pointer) {
  note(code, pointer, WIDTH, false, AccessKind::plain);
}

template <std::size_t WIDTH>
[[gnu::noinline]] void pass_on_read(const void* code, std::uintptr_t address) {
  with_checker([&](Checker& checker) { checker.pass_on_read(code, address, WIDTH); });
}

template <std::size_t WIDTH>
[[gnu::always_inline]] inline void note_read(const void* code, const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  Checker* const checker = running_checker;
  if (checker != nullptr) checker->count_access();
  if (checker != nullptr && checker->is_private(address)) return;
  if (checker == nullptr || !checker->is_harmless_read(code, address, WIDTH)) {
    return note_read_fully<WIDTH>(code, pointer);
  }
  if (checker->is_observed()) pass_on_read<WIDTH>(code, address);
}

// One call both loads and stores, and a site does one or the other.
const void* loading_half(const void* code) { return static_cast<const char*>(code) - 1; }

template <typename Word>
bool exchange_if_unchanged(const volatile void* address, void* old, const void* value) {
  return __atomic_compare_exchange(
      static_cast<Word*>(const_cast<void*>(address)), static_cast<Word*>(old),
      static_cast<Word*>(const_cast<void*>(value)), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

// What the sanitizer passes to its handlers.
struct Location {
  const char* file;
  std::uint32_t line, column;
};

struct TypeDescription {
  std::uint16_t kind;
  std::uint16_t signed_and_log_bits;
  char name[1];
};

}  // namespace

struct SubscriptData {
  Location location;
  const TypeDescription* array;
  const TypeDescription* index;
};

struct AlignmentData {
  Location location;
  const TypeDescription* type;
  unsigned char log_alignment;
  unsigned char use;  // 1 is a store
};

void begin_atomic(bool traced, const volatile void* address, void* old, std::size_t bytes,
                  bool may_be_waiting) {
  const void* const code = __builtin_return_address(0);
  const void* const word = const_cast<const void*>(address);
  if (may_be_waiting && in_kernel) scheduler->count_poll();
  if (traced && reinterpret_cast<std::uintptr_t>(word) % bytes != 0) {
    with_checker([&](Checker& checker) { checker.misaligned(code, word, bytes, true); });
  }
  if (traced && running_checker != nullptr &&
      running_checker->is_private(reinterpret_cast<std::uintptr_t>(word))) {
    throw Fault(finding_of(
        running_thread(code),
        "atomically updates a local variable. Atomics are for global and shared memory only.",
        word));
  }
  if (traced) note_any(code, address, bytes, true, AccessKind::atomic);
  std::memcpy(old, word, bytes);
}

bool end_atomic(const volatile void* address, void* old, const void* value, std::size_t bytes) {
  if (bytes == 2) return exchange_if_unchanged<std::uint16_t>(address, old, value);
  if (bytes == 4) return exchange_if_unchanged<std::uint32_t>(address, old, value);
  return exchange_if_unchanged<std::uint64_t>(address, old, value);
}

void fence(bool whole_device) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  with_checker([&](Checker& checker) { checker.ordering().fence(whole_device); });
}

long long device_clock() {
  constexpr long long STEP = 10000;  // so that a loop that waits for some cycles ends soon
  static thread_local long long cycles = 0;
  return cycles += STEP;
}

void check_async_primitive(bool traced, const void* target, const void* source, std::size_t bytes,
                           std::size_t zeros) {
  const void* const code = __builtin_return_address(0);
  if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes) {
    throw Fault(
        finding_of(running_thread(code),
                   format("starts a __pipeline_memcpy_async of %zu bytes, %zu of them zeros.\n"
                          "It copies 4, 8 or 16 bytes, and no other number.",
                          bytes, zeros),
                   target));
  }
  if (traced)
    with_checker([&](Checker& checker) { checker.check_copy_spaces(code, target, source); });
}

void start_async_copy(bool traced, void* target, const void* source, std::size_t bytes,
                      std::size_t alignment, std::size_t zeros) {
  if (bytes == 0) return;
  if (traced) {
    const void* const code = __builtin_return_address(0);
    with_checker([&](Checker& checker) {
      if (zeros < bytes && reinterpret_cast<std::uintptr_t>(source) % alignment != 0) {
        checker.misaligned(code, source, alignment, false);
      }
      if (reinterpret_cast<std::uintptr_t>(target) % alignment != 0) {
        checker.misaligned(code, target, alignment, true);
      }
    });
    note_any(loading_half(code), source, bytes - zeros, false, AccessKind::async);
    note_any(code, target, bytes, true, AccessKind::async);
  }
  scheduler->async_copies().started.push_back(
      {traced, static_cast<char*>(target), source, bytes, zeros});
}

void commit_async_copies() {
  AsyncCopies& own = scheduler->async_copies();
  own.committed.emplace_back().swap(own.started);
}

void wait_for_async_copies(std::size_t batches_left) {
  auto& committed = scheduler->async_copies().committed;
  for (; committed.size() > batches_left; committed.pop_front()) {
    for (const AsyncCopy& copy : committed.front()) {
      if (copy.zeros < copy.bytes) std::memcpy(copy.target, copy.source, copy.bytes - copy.zeros);
      std::memset(copy.target + copy.bytes - copy.zeros, 0, copy.zeros);
      if (copy.traced && running_checker != nullptr)
        running_checker->finish_copy(copy.target, copy.bytes);
    }
  }
}

void* traced_memcpy(void* target, const void* source, std::size_t bytes) {
  note_any(loading_half(__builtin_return_address(0)), source, bytes, false, AccessKind::plain);
  note_any(__builtin_return_address(0), target, bytes, true, AccessKind::plain);
  return std::memcpy(target, source, bytes);
}

void* traced_memset(void* target, int value, std::size_t bytes) {
  note_any(__builtin_return_address(0), target, bytes, true, AccessKind::plain);
  return std::memset(target, value, bytes);
}

}  // namespace emulator

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): the names are g++'s.
extern "C" {

#define DEFINE_HOOK(name, width, is_store, kind)                              \
  void name(void* address) {                                                  \
    emulator::note_any(__builtin_return_address(0), address, width, is_store, \
                       emulator::AccessKind::kind);                           \
  }
#define DEFINE_HOOKS(width)                                           \
  void __tsan_read##width(void* address) {                            \
    emulator::note_read<width>(__builtin_return_address(0), address); \
  }                                                                   \
  DEFINE_HOOK(__tsan_write##width, width, true, plain)                \
  DEFINE_HOOK(__tsan_volatile_read##width, width, false, is_volatile) \
  DEFINE_HOOK(__tsan_volatile_write##width, width, true, is_volatile)
DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

void __tsan_read_range(void* address, std::size_t width) {
  emulator::note_struct(__builtin_return_address(0), address, width, false);
}

void __tsan_write_range(void* address, std::size_t width) {
  emulator::note_struct(__builtin_return_address(0), address, width, true);
}

void __ubsan_handle_out_of_bounds(const emulator::SubscriptData* data, std::uint64_t index) {
  const void* const code = __builtin_return_address(0);
  const bool is_int = data->index->signed_and_log_bits == (5 << 1 | 1);
  emulator::with_checker([&](emulator::Checker& checker) {
    checker.bad_subscript(code, data->array->name,
                          is_int ? static_cast<int>(index) : static_cast<std::int64_t>(index));
  });
}

void __ubsan_handle_type_mismatch_v1(const emulator::AlignmentData* data, const void* address) {
  const void* const code = __builtin_return_address(0);
  emulator::with_checker([&](emulator::Checker& checker) {
    checker.misaligned(code, address, std::size_t{1} << data->log_alignment, data->use == 1);
  });
}

void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_update(void** /*pointer*/, void* /*value*/) {}

// The atomics of C++ itself, which the host code beside a kernel may use.
#define DEFINE_UPDATE(bits, name, builtin)                                                     \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* word,                  \
                                                   std::uint##bits##_t value, int /*order*/) { \
    return builtin(word, value, __ATOMIC_SEQ_CST);                                             \
  }
#define DEFINE_EXCHANGE(bits, strength)                                                    \
  bool __tsan_atomic##bits##_compare_exchange_##strength(                                  \
      std::uint##bits##_t* word, std::uint##bits##_t* expected, std::uint##bits##_t value, \
      int /*order*/, int /*order*/) {                                                      \
    return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_SEQ_CST,     \
                                       __ATOMIC_SEQ_CST);                                  \
  }
#define DEFINE_ATOMICS(bits)                                                                       \
  std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* word, int /*order*/) { \
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);                                                \
  }                                                                                                \
  void __tsan_atomic##bits##_store(std::uint##bits##_t* word, std::uint##bits##_t value,           \
                                   int /*order*/) {                                                \
    __atomic_store_n(word, value, __ATOMIC_SEQ_CST);                                               \
  }                                                                                                \
  DEFINE_UPDATE(bits, exchange, __atomic_exchange_n)                                               \
  DEFINE_UPDATE(bits, fetch_add, __atomic_fetch_add)                                               \
  DEFINE_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                               \
  DEFINE_UPDATE(bits, fetch_and, __atomic_fetch_and)                                               \
  DEFINE_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                 \
  DEFINE_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                               \
  DEFINE_EXCHANGE(bits, strong)                                                                    \
  DEFINE_EXCHANGE(bits, weak)
DEFINE_ATOMICS(8)
DEFINE_ATOMICS(16)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}
}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
