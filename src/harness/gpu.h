// What the harness asks of src/gpu, in a form that needs no CUDA header.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/checking/device.h"
#include "src/harness/lab.h"
#include "src/product/card.h"

namespace gpu {

// What one plain kernel takes of a multiprocessor, as the CUDA runtime reports it.
struct KernelResources {
  int registers_per_thread;
  int shared_bytes_per_block;
  int resident_blocks;
};

// Makes a GPU current. With no number, and no NVIDIA GPU in the machine, gives nothing.
// Throws RunError for a GPU that is asked for, or is there, but cannot be used.
std::optional<Card> select_card(std::optional<int> number);

// Confines all later work to that many of the card's multiprocessors, or to the next number that
// the driver can give. Throws RunError where the toolkit, the driver or the card cannot.
void take_slice(Card& card, int wanted);

// For the `gpu` copy of a plain kernel, on the card selected.
KernelResources resources_of(const KernelCode& code, Type type);

// On the card that select_card chose.
std::unique_ptr<checking::Device> open_device(const Card& card);

// Why this card cannot run that plain kernel; empty if it can.
std::string obstacle_to(const KernelCode& code, Type type);

// Through multiply_on_gpu in matmul.cu, for matrices that are in the host's memory.
TripTimes multiply_from_host(const KernelCode& code, const Operands& on_host);

// What else is using the selected card and may disturb its times.
std::vector<std::string> disturbances();

// "13.0", or "none" in a build without CUDA.
std::string toolkit_version();

}  // namespace gpu
