// What is known of a GPU, in a form that needs no CUDA header.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "src/harness/kernel_code.h"

struct Card {
  std::string name;         // as CUDA gives it
  int capability = 0;       // 6.1 is 61
  int multiprocessors = 0;  // of the slice, if one is in use
  int clock_khz = 0;
  std::size_t l2_bytes = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int registers_per_multiprocessor = 0;
  int shared_bytes_per_multiprocessor = 0;
  std::string driver;
  int sliced_from = 0;  // the whole card's multiprocessors, if a slice is in use
};

// Letters, digits and hyphens only: "NVIDIA H100 80GB HBM3" gives "H100-80GBHBM3".
std::string file_name_of(const std::string& gpu_name);

// The limit of the FP32 units at the card's rated clock.
double peak_gflops(const Card& card);

// What one plain kernel takes of a multiprocessor, as the CUDA runtime reports it.
struct KernelResources {
  int registers_per_thread;
  int shared_bytes_per_block;
  int resident_blocks;
};

namespace gpu {

// Makes a GPU current. With no number, and no NVIDIA GPU in the machine, gives nothing.
// Throws RunError for a GPU that is asked for, or is there, but cannot be used.
std::optional<Card> select_card(std::optional<int> number);

// Confines all later work to that many of the card's multiprocessors, or to the next number that
// the driver can give. Throws RunError where the toolkit, the driver or the card cannot.
void take_slice(Card& card, int wanted);

// For the `gpu` copy of a plain kernel, on the card selected.
KernelResources resources_of(const KernelCode& code, Type type);

}  // namespace gpu
