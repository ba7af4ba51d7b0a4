// A, B, C and the reference, in a device's memory.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "src/checking/device.h"

namespace checking {

class Matrices {
 public:
  // Without margins every allocation is exact, so that a sanitizer sees each overrun.
  Matrices(Device& device, Type type, bool margins);

  // Makes room for the largest of these at once. Throws RunError, before allocating, if it
  // does not fit.
  void reserve(const std::vector<Shape>& shapes, const std::vector<KernelCode>& kernels);
  std::size_t bytes_held() const;

  // Makes A and B, unless they are there already.
  void load(const Shape& shape, Fill fill);
  void compute_reference();

  // Poisons C and the kernel's scratch memory, and runs the kernel. Gives a rough time.
  double run(const KernelCode& code);
  Comparison compare();
  Burst time(const KernelCode& code, int samples, bool cold);

  // Seconds to copy A and B in and C out, from ordinary host memory.
  double time_transfers();

  Type type() const { return type_; }
  const Shape& shape() const { return shape_; }
  Fill fill() const { return *fill_; }
  Layout layout(Operand operand) const { return layout_of(shape_, operand); }
  Operands operands() const;
  Reference reference() const;

  // A copy on the host of an operand's whole allocation, or of `count` elements from `source`.
  template <typename T>
  std::vector<T> download(Operand operand) const {
    return download<T>(matrix(operand).memory.get(), layout(operand).elements());
  }
  template <typename T>
  std::vector<T> download(const void* source, std::size_t count) const {
    std::vector<T> copy(count);
    device_.copy_out(copy.data(), source, count * sizeof(T));
    return copy;
  }

 private:
  struct Buffer {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };
  enum Part { A, B, C, VALUES, MAGNITUDES, SCRATCH, PARTS };

  Layout layout_of(const Shape& shape, Operand operand) const;
  std::size_t bytes_for(int part, const Shape& shape) const;
  void fit(int part, std::size_t bytes);
  const Buffer& matrix(Operand operand) const { return buffers_[static_cast<int>(operand)]; }
  void* first_element(Operand operand) const;
  void prepare_scratch(const KernelCode& code);

  Device& device_;
  Type type_;
  bool margins_;
  Buffer buffers_[PARTS];
  Shape shape_{};
  std::optional<Fill> fill_;
};

}  // namespace checking
