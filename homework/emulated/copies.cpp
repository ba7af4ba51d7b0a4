// cudaMemcpy, cudaMemset and their kin.

#include "homework/emulated/allocations.h"
#include "src/common/format.h"

namespace cuda_emulation {
namespace {

// One end of a copy.
struct End {
  End(const void* pointer, std::size_t pitch)
      : start(static_cast<char*>(const_cast<void*>(pointer))),
        pitch(pitch),
        in(allocation_at(pointer)) {}

  Memory memory() const { return in != nullptr ? in->memory : Memory::pageable; }
  bool on_device() const { return memory() == Memory::device || memory() == Memory::symbol; }
  bool checked() const { return in != nullptr && in->memory == Memory::device && in->checked; }
  std::string name() const { return in != nullptr ? in->name : "the pointer"; }
  std::size_t offset(std::size_t row) const { return start - in->start + row * pitch; }

  char* start;
  std::size_t pitch;
  Allocation* in;
};

void check_side(const End& end, const char* role, bool should_be_on_device) {
  if (end.start == nullptr) return;  // check_extent has the better reason
  // Pinned and managed memory can be reached from both sides.
  if (should_be_on_device ? end.memory() != Memory::pageable : !end.on_device()) return;
  throw Refusal{cudaErrorInvalidValue,
                format("the copy's direction puts its %s on the %s, but %s is %s. The order is "
                       "cudaMemcpy(to, from, bytes, direction).%s",
                       role, should_be_on_device ? "GPU" : "host", end.name().c_str(),
                       should_be_on_device ? "not on the GPU" : "on the GPU",
                       end.in == nullptr ? " Or is it freed, or has it a stray &?" : "")};
}

void check_extent(const End& end, Rows rows, Site at) {
  if (end.start == nullptr) throw Refusal{cudaErrorInvalidValue, "a pointer here is null."};
  if (end.pitch < rows.width) {
    throw Refusal{
        cudaErrorInvalidPitchValue,
        format("the pitch, %zu bytes, is less than the width, %zu.", end.pitch, rows.width)};
  }
  if (end.start < stack_top && end.start + (rows.height - 1) * end.pitch + rows.width > stack_top) {
    conclude("Fault",
             place(at) + ": this reaches far past a local variable. Has a pointer a stray &?");
  }
  if (end.in == nullptr) return;
  const std::size_t reach = end.offset(rows.height - 1) + rows.width;
  if (reach <= end.in->bytes && rows.width <= end.in->bytes) return;
  const std::string why = format("this reaches %zu bytes into %s, which has %zu.", reach,
                                 end.name().c_str(), end.in->bytes);
  if (end.memory() != Memory::pageable) throw Refusal{cudaErrorInvalidValue, why};
  conclude("Fault",
           place(at) + ": " + why);  // CUDA does not know where a host array ends, and would go on
}

void announce_write(const End& target, Site at) {
  if (!target.checked()) return;
  target.in->checked->unwritten_hint =
      "Nothing makes this kernel wait for " + place(at) + ", which fills it on another stream.";
}

void record_write(const End& target, Rows rows, Site at) {
  if (!target.checked()) return;
  for (std::size_t row = 0; row < rows.height; ++row) {
    target.in->checked->mark_written(target.offset(row), rows.width);
  }
  const std::size_t filled = target.in->bytes_copied_in += rows.width * rows.height;
  target.in->checked->unwritten_hint = format(
      "Up to %s, %zu of its %zu bytes were filled%s.", place(at).c_str(), filled, target.in->bytes,
      filled * sizeof(int) == target.in->bytes ? ": sizes are in bytes, so multiply by sizeof(int)"
                                               : "");
}

void suspect_unwritten(const End& source, Rows rows, Site at) {
  for (std::size_t row = 0; row < rows.height && source.checked() && suspicions.empty(); ++row) {
    if (const auto offset = source.in->checked->first_unwritten(source.offset(row), rows.width)) {
      suspicions.push_back(format(
          "%s: this copies element %zu of %s, which nothing has written. %s", place(at).c_str(),
          *offset / sizeof(int), source.name().c_str(), describe_last_launch().c_str()));
    }
  }
}

void move_rows(char* target, const char* source, Rows rows) {
  for (std::size_t row = 0; row < rows.height; ++row) {
    std::memmove(target + row * rows.target_pitch, source + row * rows.source_pitch, rows.width);
  }
}

}  // namespace

cudaError_t copy(void* to, const void* from, Rows rows, cudaMemcpyKind kind, cudaStream_t stream,
                 bool wait, Site at) {
  return answer(
      at,
      [&] {
        if (rows.width == 0 || rows.height == 0) return;
        const End target(to, rows.target_pitch);
        const End source(from, rows.source_pitch);
        if (kind != cudaMemcpyDefault) {
          check_side(target, "target",
                     kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
          check_side(source, "source",
                     kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
        }
        for (const End& end : {target, source}) check_extent(end, rows, at);
        if (limits_only) return;

        // CUDA has finished with ordinary host memory by the time that the call returns.
        const bool waits = wait || target.memory() == Memory::pageable;
        std::string staged;
        if (!waits && source.memory() == Memory::pageable) {
          staged.assign(source.start, (rows.height - 1) * source.pitch + rows.width);
        }
        announce_write(target, at);
        enqueue(stream, at, [=] {
          suspect_unwritten(source, rows, at);
          move_rows(target.start, staged.empty() ? source.start : staged.data(), rows);
          record_write(target, rows, at);
        });
        if (waits) finish(stream);
      },
      /*vital=*/true);
}

cudaError_t fill(void* to, int value, Rows rows, cudaStream_t stream, Site at) {
  return answer(at, [&] {
    if (rows.width == 0 || rows.height == 0) return;
    const End target(to, rows.target_pitch);
    if (target.memory() == Memory::pageable) {
      throw Refusal{cudaErrorInvalidValue,
                    "cudaMemset fills the GPU's memory, and " + target.name() + " is not there."};
    }
    check_extent(target, rows, at);
    if (limits_only) return;
    announce_write(target, at);
    enqueue(stream, at, [=] {
      for (std::size_t row = 0; row < rows.height; ++row) {
        std::memset(target.start + row * target.pitch, value, rows.width);
      }
      record_write(target, rows, at);
    });
    if (!target.on_device() && stream == nullptr) finish(stream);
  });
}

}  // namespace cuda_emulation
