#include "src/emulator/runtime/copies.h"

#include <cstring>
#include <map>
#include <optional>

#include "src/common/format.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/host_heap.h"
#include "src/emulator/runtime/streams.h"

// Above every local variable of the main thread.
extern "C" void* __libc_stack_end;

namespace emulator::runtime {
namespace {

struct Rows {
  std::size_t width, height = 1;
};

// One end of a copy.
struct End {
  End(const void* pointer, std::size_t pitch)
      : start(static_cast<char*>(const_cast<void*>(pointer))),
        pitch(pitch),
        in(allocation_at(pointer)),
        memory(in != nullptr ? in->memory : Memory::pageable) {}

  bool is_on_host() const { return memory == Memory::pageable || memory == Memory::pinned; }
  std::string name() const { return in != nullptr ? in->name : "the pointer"; }
  char* row(std::size_t index) const { return start + index * pitch; }
  std::size_t span(Rows rows) const { return (rows.height - 1) * pitch + rows.width; }

  char* start;
  std::size_t pitch;
  Allocation* in;
  Memory memory;
};

struct Upload {
  const void *source, *code;
  std::size_t bytes;
};

struct Memories {
  std::map<const void*, Upload> unread_uploads;  // by their targets
  std::string second_copy;                       // the last that overwrote one of those
  std::function<std::string()> last_launch = [] { return "No kernel has run."; };
};

[[noreturn]] void refuse_copy(const std::string& why, cudaError_t error = cudaErrorInvalidValue,
                              const void* blamed = nullptr) {
  throw Refusal{error, why, Kind::refused_copy, blamed};
}

void check_side(const End& end, const char* role, bool should_be_on_device) {
  if (end.start == nullptr) return;  // check_extent has the better reason
  // Pinned and managed memory can be reached from both sides.
  if (end.memory != (should_be_on_device ? Memory::pageable : Memory::device)) return;
  if (const std::string what = end.in == nullptr ? describe_forbidden(end.start) : "";
      !what.empty()) {
    refuse_copy(format("the copy's %s is %s", role, what.c_str()));
  }
  refuse_copy(
      format("the copy's direction puts its %s on the %s, but %s is %s. The order is "
             "cudaMemcpy(to, from, bytes, direction).%s",
             role, should_be_on_device ? "GPU" : "host", end.name().c_str(),
             should_be_on_device ? "not on the GPU" : "on the GPU",
             end.in == nullptr ? " Or has it a stray &?" : ""));
}

const char* hint_on_sizeof(std::size_t smaller, std::size_t larger) {
  const bool lacks_sizeof = smaller * 4 == larger || smaller * 8 == larger;
  return lacks_sizeof ? " Sizes are in bytes: multiply by the element's sizeof." : "";
}

void check_extent(const End& end, Rows rows, const void* code) {
  if (end.start == nullptr) refuse_copy("a pointer here is null.");
  if (end.pitch < rows.width) {
    refuse_copy(format("the pitch, %zu bytes, is less than the width, %zu.", end.pitch, rows.width),
                cudaErrorInvalidPitchValue);
  }
  if (end.start < __libc_stack_end && end.start + end.span(rows) > __libc_stack_end) {
    throw Fault(finding_at(Kind::fault, code,
                           "this reaches far past a local variable. Is the count too large, or has "
                           "a pointer a stray &?"));
  }
  if (const std::size_t held = end.in == nullptr ? heap_block_at(end.start) : 0;
      held != 0 && held < end.span(rows)) {
    throw Fault(finding_at(Kind::fault, code,
                           format("this copies %zu bytes, but the host's array has %zu.%s",
                                  end.span(rows), held, hint_on_sizeof(held, end.span(rows)))));
  }
  if (end.in == nullptr) return;
  const Allocation& in = *end.in;
  if (in.freed_at != nullptr)
    refuse_copy(format("%s was freed at %s.", in.name.c_str(), place_of(in.freed_at).c_str()));
  const std::size_t reach = end.start - in.start + end.span(rows);
  if (reach <= in.bytes && rows.width <= in.bytes) return;

  const std::string why =
      format("this reaches %zu bytes into %s, which has %zu.", reach, in.name.c_str(), in.bytes);
  // CUDA does not know where a host array ends, and would go on.
  if (end.memory == Memory::pageable) throw Fault(finding_at(Kind::fault, code, why));
  end.in->refused_at = code;
  if (in.made_at == nullptr) refuse_copy(why);
  refuse_copy(format("%s gives %s %zu bytes, but the call at %s reaches %zu bytes into it, so CUDA "
                     "refuses that call.%s",
                     in.made_by, in.name.c_str(), in.bytes, place_of(code).c_str(), reach,
                     hint_on_sizeof(in.bytes, reach)),
              cudaErrorInvalidValue, in.made_at);
}

void suspect_second_copy(const End& target, const End& source, Rows rows, const void* code) {
  Memories& memories = lasting<Memories>();
  if (!source.is_on_host()) return memories.unread_uploads.clear();
  if (target.memory != Memory::device) return;
  const Upload upload{source.start, code, target.span(rows)};
  const auto [entry, is_first] = memories.unread_uploads.try_emplace(target.start, upload);
  const Upload first = std::exchange(entry->second, upload);
  if (is_first || first.source == upload.source || first.bytes > upload.bytes) return;
  const std::string words = format(
      "this copy overwrites what %s has just copied into %s, before any kernel has read it. "
      "Is one of them meant for another array?",
      place_of(first.code).c_str(), target.name().c_str());
  memories.second_copy = finding_at(Kind::suspicion, code, words).text;
  if (first.code != code) report_once(Kind::suspicion, code, words);
}

void suspect_unwritten(const End& source, Rows rows, const void* code) {
  if (source.memory != Memory::device || !source.in->checked) return;
  Array& array = *source.in->checked;
  for (std::size_t row = 0; row < rows.height; ++row) {
    const auto offset = array.first_unwritten(source.row(row) - array.start, rows.width);
    if (!offset) continue;
    const std::string unordered = describe_unordered_work(array.start);
    return report_once(
        Kind::suspicion, code,
        format("this copies %s, which nothing has written.\n%s", array.element_at(*offset).c_str(),
               (unordered.empty() ? lasting<Memories>().last_launch() : unordered).c_str()));
  }
}

// By the time that the work runs, a cudaFreeAsync on another stream may have taken the array.
End opened(const End& queued, Rows rows, Use use, Footprint* footprint, const void* code) {
  const End end(queued.start, queued.pitch);
  if (queued.memory != Memory::pageable && end.in == nullptr) {
    throw Fault(finding_at(Kind::fault, code, "this uses " + describe_forbidden(end.start)));
  }
  if (end.memory == Memory::pageable) return end;
  open_device_memory(*end.in);
  for (std::size_t row = 0; footprint != nullptr && row < rows.height; ++row)
    footprint->add(end.row(row), rows.width, use);
  if (use == Use::write) {
    end.in->bytes_filled += rows.width * rows.height;
    end.in->filled_at = code;
  }
  return end;
}

void add_watch(Work& work, const End& end, Rows rows, Use use) {
  if (end.memory != Memory::pinned && end.memory != Memory::managed) return;
  work.watches.push_back(watch_over(*end.in, end.start, end.span(rows), use));
}

enum class Call { blocking, async };

void copy(const End& target, const End& source, Rows rows, cudaMemcpyKind kind, cudaStream_t stream,
          Call call, const void* code) {
  if (rows.width == 0 || rows.height == 0) return;
  if (kind != cudaMemcpyDefault) {
    check_side(target, "target",
               kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
    check_side(source, "source",
               kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
  }
  for (const End& end : {target, source}) check_extent(end, rows, code);
  if (target.in != nullptr && target.in->variable != nullptr &&
      target.in->variable->space == VariableSpace::read_only) {
    throw Fault(
        finding_at(Kind::fault, code,
                   target.name() + " is const, so kernels may never see what is copied into it."));
  }
  if (checking() == Checking::limits) return;
  suspect_second_copy(target, source, rows, code);

  // What CUDA promises of each kind of copy. From ordinary memory, it has only taken the bytes when
  // the call returns. Within the GPU, it has done nothing.
  const bool is_staged = source.memory == Memory::pageable && !target.is_on_host();
  const bool stays_on_device = source.memory == Memory::device && target.memory == Memory::device;
  const bool waits = target.memory == Memory::pageable ||
                     (target.is_on_host() && source.is_on_host()) ||
                     (call == Call::blocking && !stays_on_device &&
                      !(is_staged && target.memory == Memory::device));
  if (is_staged && call == Call::blocking) finish(stream);
  const auto staged = is_staged && !waits
                          ? std::make_shared<std::string>(source.start, source.span(rows))
                          : nullptr;

  Work work{code, "copy", [=](Footprint* footprint) {
              const End from = staged ? End(staged->data(), source.pitch)
                                      : opened(source, rows, Use::read, footprint, code);
              const End to = opened(target, rows, Use::write, footprint, code);
              suspect_unwritten(from, rows, code);
              for (std::size_t row = 0; row < rows.height; ++row)
                std::memmove(to.row(row), from.row(row), rows.width);
            }};
  work.fills = target.in != nullptr ? target.in->start : nullptr;
  if (!waits) {
    add_watch(work, source, rows, Use::read);
    add_watch(work, target, rows, Use::write);
  }
  enqueue(stream, work);
  if (waits) finish(stream);
}

void fill(const End& target, int value, Rows rows, cudaStream_t stream, Call call,
          const void* code) {
  if (rows.width == 0 || rows.height == 0) return;
  if (target.memory == Memory::pageable)
    refuse_copy("cudaMemset fills the GPU's memory, and " + target.name() + " is not there.");
  check_extent(target, rows, code);
  if (checking() == Checking::limits) return;
  Work work{code, "cudaMemset", [=](Footprint* footprint) {
              const End to = opened(target, rows, Use::write, footprint, code);
              for (std::size_t row = 0; row < rows.height; ++row)
                std::memset(to.row(row), value, rows.width);
            }};
  work.fills = target.in->start;
  add_watch(work, target, rows, Use::write);
  enqueue(stream, work);
  if (call == Call::blocking && target.memory != Memory::device) finish(stream);
}

cudaError_t answer_copy(void* target, std::size_t target_pitch, const void* source,
                        std::size_t source_pitch, Rows rows, cudaMemcpyKind kind,
                        cudaStream_t stream, Call call, const void* code) {
  return answer(code, [&] {
    copy({target, target_pitch}, {source, source_pitch}, rows, kind, stream, call, code);
  });
}

enum class Symbol { is_target, is_source };

cudaError_t answer_symbol_copy(Symbol role, const void* symbol, std::size_t offset,
                               const void* other, std::size_t bytes, cudaMemcpyKind kind,
                               cudaStream_t stream, Call call, const void* code) {
  return answer(code, [&] {
    const End variable(allocation_of_symbol(symbol).start + offset, bytes), rest(other, bytes);
    const bool is_target = role == Symbol::is_target;
    copy(is_target ? variable : rest, is_target ? rest : variable, {bytes}, kind, stream, call,
         code);
  });
}

cudaError_t answer_fill(void* target, std::size_t pitch, int value, Rows rows, cudaStream_t stream,
                        Call call, const void* code) {
  return answer(code, [&] { fill({target, pitch}, value, rows, stream, call, code); });
}

}  // namespace

std::string why_unwritten(const Allocation& allocation) {
  if (std::string unordered = describe_unordered_work(allocation.start); !unordered.empty())
    return unordered;
  if (allocation.refused_at != nullptr) {
    return "CUDA refused the call at " + place_of(allocation.refused_at) +
           ", which was to fill it.";
  }
  if (allocation.filled_at != nullptr) {
    return format("Up to %s, %zu of its %zu bytes were filled.%s",
                  place_of(allocation.filled_at).c_str(), allocation.bytes_filled, allocation.bytes,
                  hint_on_sizeof(allocation.bytes_filled, allocation.bytes));
  }
  const std::string& second_copy = lasting<Memories>().second_copy;
  return format("Nothing was copied to it, and %s does not clear memory.", allocation.made_by) +
         (second_copy.empty() ? "" : "\n" + second_copy);
}

void note_kernel_queued() { lasting<Memories>().unread_uploads.clear(); }

void note_kernel_ran(std::function<std::string()> description) {
  lasting<Memories>().last_launch = std::move(description);
}

}  // namespace emulator::runtime

using namespace emulator::runtime;
using std::size_t;

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return answer_copy(target, bytes, source, bytes, {bytes}, kind, nullptr, Call::blocking, CALLER);
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return answer_copy(target, bytes, source, bytes, {bytes}, kind, stream, Call::async, CALLER);
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return answer_copy(target, target_pitch, source, source_pitch, {width, height}, kind, nullptr,
                     Call::blocking, CALLER);
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return answer_copy(target, target_pitch, source, source_pitch, {width, height}, kind, stream,
                     Call::async, CALLER);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return answer_symbol_copy(Symbol::is_target, symbol, offset, source, bytes, kind, nullptr,
                            Call::blocking, CALLER);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return answer_symbol_copy(Symbol::is_target, symbol, offset, source, bytes, kind, stream,
                            Call::async, CALLER);
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return answer_symbol_copy(Symbol::is_source, symbol, offset, target, bytes, kind, nullptr,
                            Call::blocking, CALLER);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return answer_symbol_copy(Symbol::is_source, symbol, offset, target, bytes, kind, stream,
                            Call::async, CALLER);
}

cudaError_t cudaMemset(void* target, int value, size_t bytes) {
  return answer_fill(target, bytes, value, {bytes}, nullptr, Call::blocking, CALLER);
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
  return answer_fill(target, bytes, value, {bytes}, stream, Call::async, CALLER);
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height) {
  return answer_fill(target, pitch, value, {width, height}, nullptr, Call::blocking, CALLER);
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return answer_fill(target, pitch, value, {width, height}, stream, Call::async, CALLER);
}
