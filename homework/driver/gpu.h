// All that the driver asks of CUDA: gpu.cpp for a GPU and for the emulator alike, and
// no_gpu.cpp for a solution in plain C++ where there is no toolkit.
#pragma once

#include <atomic>
#include <string>

namespace homework {

struct Gpu {
  bool usable;
  std::string description;  // its name, or why there is none

  std::string text() const {
    return usable ? description : "none (" + description + "), so any CUDA call will fail";
  }
};

inline std::string gpu_fault_text(const std::string& fault) {
  return "the solution failed on the GPU: " + fault +
         ". Run it under compute-sanitizer to see where.";
}

inline std::string failed_call_text(const std::string& error) {
  return "One of the solution's CUDA calls failed: " + error;
}

// Creates the CUDA context, which takes longer than any product.
Gpu open_gpu(std::size_t bytes_needed);

// Waits for all queued work. Returns the error that stopped it, or "".
std::string wait_for_gpu();

// The error of an earlier call that the solution may have ignored, or "".
std::string last_cuda_error();

// False if the GPU cannot give them.
bool fetch_from_gpu(void* target, const void* source, std::size_t bytes);

void* allocate_plainly(std::size_t bytes);
void free_plainly(void* memory);

// For the emulator, whose messages then name the array, and which looks for work left unfinished.
void name_array(const char* name, const int* start, int n);
void note_return();

// On a GPU, launch_count.cpp adds to it. The emulator reports launches itself.
inline std::atomic<long>& kernels_launched() {
  static std::atomic<long> count;
  return count;
}

}  // namespace homework
