// All that the driver asks of CUDA: gpu.cpp where there is a toolkit, no_gpu.cpp where not.
#pragma once

#include <string>

namespace homework {

struct Gpu {
  bool usable;
  std::string description;  // its name, or why there is none
};

// Creates the CUDA context, which takes longer than any product.
Gpu open_gpu(std::size_t bytes_needed);

// Waits for all queued work. Returns the error that stopped it, or "".
std::string wait_for_gpu();

// The error of an earlier call that the solution may have ignored, or "".
std::string last_cuda_error();

// False if the GPU cannot give them.
bool fetch_from_gpu(void* target, const void* source, std::size_t bytes);

}  // namespace homework
