// What the harness asks of a GPU, or of the emulator standing in for one.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/checking/layout.h"
#include "src/checking/reference.h"
#include "src/harness/card.h"
#include "src/harness/kernel_code.h"
#include "src/harness/sampling.h"

// src/data has a Device too, and the linker would merge the two.
inline namespace measuring {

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

}  // namespace measuring

namespace cpu {
std::unique_ptr<Device> open_device();
}

namespace gpu {

// On the card that select_card chose.
std::unique_ptr<Device> open_device(const Card& card);

// Why this card cannot run that plain kernel; empty if it can.
std::string obstacle_to(const KernelCode& code, Type type);

// What else is using the selected card and may disturb its times.
std::vector<std::string> disturbances();

// "13.0", or "none" in a build without CUDA.
std::string toolkit_version();

}  // namespace gpu
