#include "src/emulator/runtime/allocations.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "src/common/format.h"
#include "src/emulator/include/cpu_nvcc.h"
#include "src/emulator/include/emulator/launch.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/copies.h"
#include "src/emulator/runtime/host_watch.h"
#include "src/emulator/runtime/streams.h"

// The linker's marks around the section.
extern "C" [[gnu::weak]] const emulator::VariableRecord __start_cpu_nvcc_variables[],
    __stop_cpu_nvcc_variables[];

namespace emulator::runtime {
namespace {

constexpr std::size_t MORE_THAN_ANY_CARD_HAS = std::size_t{512} << 30;
constexpr std::size_t FREED_ARRAYS_REMEMBERED = 64;

// By their starts, the highest first.
using Allocations = std::map<const void*, Allocation, std::greater<>>;

thread_local const char* next_name = nullptr;

Allocation* find_in(Allocations& known, const void* address) {
  const auto found = known.lower_bound(address);
  if (found == known.end()) return nullptr;
  return address < found->second.start + found->second.bytes ? &found->second : nullptr;
}

void let_kernels_use(Allocation& allocation, std::size_t guard_bytes) {
  allocation.checked = std::make_unique<Array>(allocation.name, allocation.start, allocation.bytes);
  allocation.checked->knows_element = false;
  allocation.checked->guard_bytes = guard_bytes;
}

struct Known {
  Known() {
    for (const auto* record = __start_cpu_nvcc_variables; record != __stop_cpu_nvcc_variables;
         ++record) {
      const bool is_managed = record->space == VariableSpace::managed;
      const auto [entry, is_new] = reachable.try_emplace(
          record->on_device,
          Allocation{is_managed ? Memory::managed : Memory::device, record->name, record->on_device,
                     static_cast<std::size_t>(record->bytes)});
      if (!is_new) continue;
      Allocation& added = entry->second;
      added.variable = record;
      let_kernels_use(added, GUARD_AROUND_VARIABLE);
      added.checked->is_constant = record->space == VariableSpace::constant;
      added.checked->is_input =
          added.checked->is_constant || record->space == VariableSpace::read_only;
      if (is_managed) managed_variables.push_back(&added);
    }
  }

  Allocations reachable;
  Allocations named_on_host;     // a pinned part of one hides that part
  std::deque<Allocation> freed;  // their addresses are not given out again
  std::vector<Allocation*> opened, managed_variables;
  std::size_t bytes_in_use = 0;
};

Known& known() { return lasting<Known>(); }

// Host code that names a __device__ variable gets a shadow of it, which no kernel sees. The
// compiler has given each pages of its own.
[[gnu::constructor(101)]] void close_shadows() {
  for (const auto* record = __start_cpu_nvcc_variables; record != __stop_cpu_nvcc_variables;
       ++record) {
    const bool is_writable =
        record->space == VariableSpace::device || record->space == VariableSpace::constant;
    if (record->shadow != nullptr && is_writable)
      mprotect(record->shadow, record->bytes, PROT_NONE);
  }
}

void fill_with_rubbish(Allocation& added) {
  added.checked->poison(RUBBISH);
  added.checked->unwritten_hint = [&added] { return why_unwritten(added); };
  added.checked->origin = [&added] {
    return format("%s: %s gives %s its %zu bytes.", place_of(added.made_at).c_str(), added.made_by,
                  added.name.c_str(), added.bytes);
  };
}

Allocation* allocate(Memory memory, const char* call, void** pointer, std::size_t bytes,
                     const void* code) {
  const char* const name = std::exchange(next_name, nullptr);
  if (pointer == nullptr) {
    throw Refusal{cudaErrorInvalidValue,
                  format("%s has nowhere to put the address. Pass &pointer.", call)};
  }
  *pointer = nullptr;
  if (bytes == 0) return nullptr;
  if (bytes > MORE_THAN_ANY_CARD_HAS) {
    throw Refusal{cudaErrorMemoryAllocation,
                  format("no GPU has %zu bytes. Has an int overflowed?", bytes)};
  }
  if (known().bytes_in_use + bytes > device_bytes()) throw std::bad_alloc();

  const std::shared_ptr<void> owned = allocate_guarded(bytes, Guards::closed);
  Allocation& added =
      known()
          .reachable
          .try_emplace(owned.get(),
                       Allocation{memory, name != nullptr ? name : "an_array",
                                  static_cast<char*>(owned.get()), bytes, code, call, owned})
          .first->second;
  known().bytes_in_use += bytes;
  let_kernels_use(added, GUARD_AROUND_GLOBAL);
  if (checking() != Checking::limits) fill_with_rubbish(added);
  open_device_memory(added);
  *pointer = owned.get();
  return &added;
}

Allocation& allocation_to_free(Memory memory, const void* pointer) {
  const auto found = known().reachable.find(pointer);
  const bool is_pinned = memory == Memory::pinned;
  if (found == known().reachable.end() || !found->second.owned ||
      found->second.freed_at != nullptr || (found->second.memory == Memory::pinned) != is_pinned) {
    throw Refusal{cudaErrorInvalidValue,
                  format("this frees what %s did not give, or frees it twice.",
                         is_pinned ? "cudaMallocHost" : "cudaMalloc")};
  }
  return found->second;
}

void release(Allocation& allocation) {
  Known& all = known();
  all.opened.erase(std::remove(all.opened.begin(), all.opened.end(), &allocation),
                   all.opened.end());
  all.bytes_in_use -= allocation.bytes;
  allocation.checked.reset();
  mprotect(allocation.start, allocation.bytes, PROT_NONE);
  madvise(allocation.start, allocation.bytes, MADV_DONTNEED);
  if (all.freed.size() == FREED_ARRAYS_REMEMBERED) all.freed.pop_front();
  all.freed.push_back(std::move(allocation));
  all.reachable.erase(all.freed.back().start);
}

cudaError_t free_after_waiting(Memory memory, const void* pointer, const void* code) {
  return answer(code, [&] {
    if (pointer == nullptr) return;
    finish_all();
    Allocation& allocation = allocation_to_free(memory, pointer);
    allocation.freed_at = code;
    release(allocation);
  });
}

// As far as other streams can tell, making or freeing an array writes all of it.
Work work_on_whole(const Allocation& allocation, const void* code, const char* what) {
  return {code, what, [start = allocation.start, bytes = allocation.bytes](Footprint* footprint) {
            if (footprint != nullptr) footprint->add(start, bytes, Use::write);
          }};
}

}  // namespace

Allocation* allocation_at(const void* address) {
  Allocation* const found = find_in(known().reachable, address);
  return found != nullptr ? found : find_in(known().named_on_host, address);
}

std::vector<Allocation*> reachable_allocations() {
  std::vector<Allocation*> all;
  for (auto& [start, allocation] : known().reachable) all.push_back(&allocation);
  return all;
}

const std::vector<Allocation*>& managed_variables() { return known().managed_variables; }

const VariableRecord* variable_shadowed_at(const void* address) {
  for (const auto* record = __start_cpu_nvcc_variables; record != __stop_cpu_nvcc_variables;
       ++record) {
    if (record->shadow != nullptr && address >= record->shadow &&
        address < record->shadow + record->bytes)
      return record;
  }
  return nullptr;
}

Allocation& allocation_of_symbol(const void* symbol) {
  const VariableRecord* const record = variable_shadowed_at(symbol);
  if (record != nullptr && record->shadow == symbol) return *allocation_at(record->on_device);
  throw Refusal{cudaErrorInvalidSymbol,
                "this is no __device__ or __constant__ variable. Name the variable itself, with no "
                "& and no quotes."};
}

std::string describe_forbidden(const void* address) {
  if (const VariableRecord* const record = variable_shadowed_at(address)) {
    return format(
        "the host's shadow of %s, and not the variable on the GPU.\nHost code reaches that only "
        "through "
        "cudaMemcpyToSymbol, cudaMemcpyFromSymbol and cudaGetSymbolAddress.",
        record->name);
  }
  for (const Allocation& freed : known().freed) {
    if (address < freed.start || address >= freed.start + freed.bytes) continue;
    return format("%s, which was freed at %s.", freed.name.c_str(),
                  place_of(freed.freed_at).c_str());
  }
  const Allocation* const on_host = find_in(known().named_on_host, address);
  return on_host != nullptr
             ? on_host->name + ", which is on the host.\nPass the kernel its copy on the GPU."
             : "";
}

void open_device_memory(Allocation& allocation) {
  if (allocation.memory != Memory::device || !allocation.owned ||
      std::exchange(allocation.is_open, true))
    return;
  mprotect(allocation.start, allocation.bytes, PROT_READ | PROT_WRITE);
  known().opened.push_back(&allocation);
}

void close_device_memory() {
  for (Allocation* allocation : std::exchange(known().opened, {})) {
    mprotect(allocation->start, allocation->bytes, PROT_NONE);
    allocation->is_open = false;
  }
}

void release_all() {
  for (Allocation* allocation : reachable_allocations()) {
    if (allocation->owned) release(*allocation);
  }
}

std::size_t device_bytes() {
  constexpr std::size_t MOST = std::size_t{16} << 30;
  return std::min(MOST, static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 2);
}

}  // namespace emulator::runtime

using namespace emulator::runtime;

void emulator::name_next_allocation(const char* name) { next_name = name; }

void emulator::name_matrix(const void* start, const char* name, std::size_t rows, std::size_t cols,
                           std::size_t element_bytes) {
  const std::lock_guard lock(runtime_lock());
  const std::size_t bytes = rows * cols * element_bytes;
  Allocation* const named = find_in(known().reachable, start);
  if (named == nullptr && start != nullptr) {
    known().named_on_host.insert_or_assign(
        start,
        Allocation{Memory::pageable, name, static_cast<char*>(const_cast<void*>(start)), bytes});
  }
  if (named == nullptr || named->start != start) return;
  named->name = name;
  if (!named->checked) return;
  named->checked->name = name;
  named->checked->guess_element(element_bytes);
  if (named->bytes == bytes) named->checked->set_rows(cols, cols);
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  const void* const code = CALLER;
  return answer(code, [&] { allocate(Memory::device, "cudaMalloc", pointer, bytes, code); });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  const void* const code = CALLER;
  return answer(code, [&] {
    const Allocation* const made =
        allocate(Memory::device, "cudaMallocAsync", pointer, bytes, code);
    if (made != nullptr) enqueue(stream, work_on_whole(*made, code, "allocation"));
  });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  const void* const code = CALLER;
  *pitch = (width + 511) / 512 * 512;
  return answer(
      code, [&] { allocate(Memory::device, "cudaMallocPitch", pointer, *pitch * height, code); });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  const void* const code = CALLER;
  return answer(code,
                [&] { allocate(Memory::managed, "cudaMallocManaged", pointer, bytes, code); });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  const void* const code = CALLER;
  return answer(code, [&] { allocate(Memory::pinned, "cudaMallocHost", pointer, bytes, code); });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  const void* const code = CALLER;
  return answer(code, [&] { allocate(Memory::pinned, "cudaHostAlloc", pointer, bytes, code); });
}

cudaError_t cudaFree(void* pointer) { return free_after_waiting(Memory::device, pointer, CALLER); }
cudaError_t cudaFreeHost(void* pointer) {
  return free_after_waiting(Memory::pinned, pointer, CALLER);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const void* const code = CALLER;
  return answer(code, [&] {
    if (pointer == nullptr) return;
    Allocation& allocation = allocation_to_free(Memory::device, pointer);
    Work work = work_on_whole(allocation, code, "cudaFreeAsync");
    work.run = [&allocation, mark = work.run](Footprint* footprint) {
      mark(footprint);
      release(allocation);
    };
    enqueue(stream, work);
    allocation.freed_at = code;
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return answer(CALLER, [&] {
    if (pointer == nullptr || bytes == 0)
      throw Refusal{cudaErrorInvalidValue, "there is nothing to pin."};
    char* const start = static_cast<char*>(pointer);
    const auto below_end = known().reachable.lower_bound(start + bytes - 1);
    if (below_end != known().reachable.end() &&
        below_end->second.start + below_end->second.bytes > start) {
      throw Refusal{cudaErrorHostMemoryAlreadyRegistered,
                    "this memory is pinned already, or is on the GPU."};
    }
    const Allocation* const named = allocation_at(pointer);
    Allocation pinned{Memory::pinned, named != nullptr ? named->name : "a_pinned_array", start,
                      bytes};
    let_kernels_use(known().reachable.try_emplace(pointer, std::move(pinned)).first->second, 0);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return answer(CALLER, [&] {
    finish_all();
    const auto found = known().reachable.find(pointer);
    if (found == known().reachable.end() || found->second.owned ||
        found->second.memory != Memory::pinned) {
      throw Refusal{cudaErrorHostMemoryNotRegistered, "cudaHostRegister did not pin this memory."};
    }
    known().reachable.erase(found);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
  return answer(CALLER, [&] {
    if (find_in(known().reachable, host) == nullptr) {
      throw Refusal{cudaErrorInvalidValue, "only pinned memory has an address on the GPU."};
    }
    *device = host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return answer(CALLER, [&] {
    const Allocation* const found = find_in(known().reachable, pointer);
    const Memory memory = found != nullptr ? found->memory : Memory::pageable;
    void* const address = const_cast<void*>(pointer);
    // In the order of Memory.
    constexpr cudaMemoryType TYPES[] = {cudaMemoryTypeDevice, cudaMemoryTypeManaged,
                                        cudaMemoryTypeHost, cudaMemoryTypeUnregistered};
    *attributes = {TYPES[static_cast<int>(memory)], 0,
                   memory == Memory::pageable ? nullptr : address,
                   memory == Memory::device ? nullptr : address};
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return answer(CALLER, [&] {
    *total = device_bytes();
    *free = *total - known().bytes_in_use;
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return answer(CALLER, [&] { *pointer = allocation_of_symbol(symbol).start; });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return answer(CALLER, [&] { *bytes = allocation_of_symbol(symbol).bytes; });
}
