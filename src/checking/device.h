// What the harness asks of a GPU, or of the emulator standing in for one.
#pragma once

#include <cstddef>
#include <memory>

#include "src/checking/layout.h"
#include "src/checking/reference.h"
#include "src/product/burst.h"
#include "src/product/kernel_code.h"

namespace checking {

class Device {
 public:
  virtual ~Device() = default;

  virtual std::size_t free_bytes() = 0;
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  virtual void copy_in(void* target, const void* source, std::size_t bytes) = 0;
  virtual void copy_out(void* target, const void* source, std::size_t bytes) = 0;

  virtual void fill(Type type, Fill fill, Operand operand, const Layout& layout,
                    void* allocation) = 0;
  virtual void compute_reference(const Operands& operands, const Reference& reference) = 0;
  virtual Comparison compare(Type type, const void* allocation, const Layout& layout,
                             const Reference& reference) = 0;

  // Runs the kernel to its end, and gives a rough time in seconds.
  virtual double run(const KernelCode& code, const Operands& operands) = 0;

  // Times that many launches with care. With `cold`, L2 is flushed before each.
  virtual Burst time(const KernelCode& code, const Operands& operands, int samples, bool cold) = 0;
};

// The emulator, with the host's memory.
std::unique_ptr<Device> open_emulator();

}  // namespace checking
