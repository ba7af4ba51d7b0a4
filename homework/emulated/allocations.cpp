#include "homework/emulated/allocations.h"

#include <map>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace cuda_emulation {
namespace {

constexpr std::size_t LARGEST_EMULATED = 300 << 20;

// By their starts, the highest first. A pinned part of A, B or C hides that part of the matrix.
using Allocations = std::map<const void*, Allocation, std::greater<>>;
Allocations allocations, host_matrices;

Allocation* find_in(Allocations& known, const void* address) {
  const auto found = known.lower_bound(address);
  if (found == known.end()) return nullptr;
  return address < found->second.start + found->second.bytes ? &found->second : nullptr;
}

// What the solution calls it, if the line is like cudaMalloc((void**)&name, ...).
std::string name_given_at(Site at) {
  const auto lines =
      path_exists(at.file) ? lines_of(read_file(at.file)) : std::vector<std::string>();
  const std::string line = at.line <= static_cast<int>(lines.size()) ? lines[at.line - 1] : "";
  const auto words = words_of(line.substr(std::min(line.find('&'), line.size())), "&()[], ");
  return words.empty() ? format("array_of_line_%d", at.line) : words[0];
}

void add(Allocation added) {
  if (!limits_only) {
    added.checked = std::make_unique<emulator::Array>(added.name, added.start, added.bytes);
    if (added.memory == Memory::device) {
      added.checked->poison();
      added.checked->unwritten_hint =
          "Nothing was copied to it, and cudaMalloc does not clear memory.";
    } else {
      added.checked->mark_written(0, added.bytes);  // the host's stores are not followed
    }
  }
  const void* start = added.start;
  allocations.insert_or_assign(start, std::move(added));
}

}  // namespace

Allocation* allocation_at(const void* address) {
  Allocation* found = find_in(allocations, address);
  return found != nullptr ? found : find_in(host_matrices, address);
}

const std::string* device_array_at(const void* address) {
  const Allocation* found = find_in(allocations, address);
  return found != nullptr && found->memory == Memory::device ? &found->name : nullptr;
}

bool is_matrix_on_device(const int* start, int n) {
  return allocations.count(start) != 0 && allocations.at(start).bytes >= sizeof(int) * n * n;
}

void name_matrix(const char* name, const int* start, int n) {
  const std::size_t bytes = sizeof(int) * n * n;
  if (allocations.count(start) == 0) {
    char* first = reinterpret_cast<char*>(const_cast<int*>(start));
    host_matrices.insert_or_assign(start, Allocation{Memory::pageable, name, first, bytes});
    return;
  }
  Allocation& named = allocations.at(start);
  named.name = name;
  if (!named.checked) return;
  named.checked->name = name;
  if (named.bytes == bytes) named.checked->set_rows(n, n);
}

char* symbol_address(const volatile void* symbol, std::size_t bytes) {
  const std::lock_guard lock(runtime_lock());
  char* start = static_cast<char*>(const_cast<void*>(symbol));
  allocations.insert_or_assign(start, Allocation{Memory::symbol, "the symbol", start, bytes});
  return start;
}

cudaError_t allocate(Memory memory, void** pointer, std::size_t bytes, Site at) {
  return answer(at, [&] {
    if (pointer == nullptr)
      throw Refusal{cudaErrorInvalidValue, "the allocation has nowhere to put its address."};
    if (memory == Memory::pinned) finish_all();
    *pointer = nullptr;
    if (bytes == 0) return;
    if (bytes >> 40 != 0)
      throw Refusal{cudaErrorMemoryAllocation, format("no GPU has %zu bytes.", bytes)};
    if (bytes > LARGEST_EMULATED) throw RunError(place(at) + ": an array of more than 300 MB.");
    const std::shared_ptr<void> owned = emulator::allocate_guarded(bytes);
    add({memory, name_given_at(at), static_cast<char*>(owned.get()), bytes, owned});
    *pointer = owned.get();
  });
}

cudaError_t release(Memory memory, const void* pointer, Site at) {
  return answer(at, [&] {
    finish_all();
    if (pointer == nullptr) return;
    const auto found = allocations.find(pointer);
    const bool pinned = memory == Memory::pinned;
    if (found == allocations.end() || !found->second.owned ||
        (found->second.memory == Memory::pinned) != pinned) {
      throw Refusal{cudaErrorInvalidValue,
                    format("this frees what %s did not give, or frees it twice.",
                           pinned ? "cudaMallocHost" : "cudaMalloc")};
    }
    allocations.erase(found);
  });
}

void release_all() {
  finish_all();
  allocations.clear();
}

}  // namespace cuda_emulation

using namespace cuda_emulation;

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/, Site at) {
  return answer(at, [&] {
    if (pointer == nullptr || bytes == 0)
      throw Refusal{cudaErrorInvalidValue, "there is nothing to pin."};
    if (find_in(allocations, pointer) != nullptr) {
      throw Refusal{cudaErrorHostMemoryAlreadyRegistered,
                    "this memory is pinned already, or is on the GPU."};
    }
    const Allocation* matrix = find_in(host_matrices, pointer);
    add({Memory::pinned, matrix != nullptr ? matrix->name : format("array_of_line_%d", at.line),
         static_cast<char*>(pointer), bytes});
  });
}

cudaError_t cudaHostUnregister(void* pointer, Site at) {
  return answer(at, [&] {
    finish_all();
    if (allocations.count(pointer) == 0 || allocations.at(pointer).owned) {
      throw Refusal{cudaErrorHostMemoryNotRegistered, "cudaHostRegister did not pin this memory."};
    }
    allocations.erase(pointer);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/, Site at) {
  return answer(at, [&] {
    if (find_in(allocations, host) == nullptr) {
      throw Refusal{cudaErrorInvalidValue, "only pinned memory has an address on the GPU."};
    }
    *device = host;
  });
}
