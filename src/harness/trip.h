// A product's trip from the host to the GPU and back, through multiply_on_gpu in matmul.cu.
#pragma once

#include <cstdint>
#include <optional>

#include "src/checking/matrices.h"
#include "src/harness/lab.h"

namespace harness {

// Multiplies matrices that are in the host's memory.
using MultiplyFromHost = TripTimes (*)(const KernelCode& code, const Operands& on_host);

struct Trip {
  TripTimes seconds;            // each the median of the trips made
  std::int64_t wrong_elements;  // of the C that came back
};

// Makes that many trips with the loaded A and B, whose reference must be ready. Gives nothing for
// what matmul.cu's code cannot take: a kernel that launches itself, a product taller than a grid,
// or one with no room for a second copy.
std::optional<Trip> make_trips(MultiplyFromHost multiply, const KernelCode& code, int count,
                               checking::Device& device, checking::Matrices& matrices);

}  // namespace harness
