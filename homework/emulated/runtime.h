// What the parts of the emulated runtime share, and what its main asks of them.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "homework/emulated/cuda_runtime.h"

namespace cuda_emulation {

// --- calls.cpp

// A call that CUDA would answer with an error.
struct Refusal {
  cudaError_t error;
  std::string why;
};

// Whether some thread is inside the runtime.
extern std::atomic<bool> in_call;

// Solutions may call CUDA from several threads.
std::recursive_mutex& runtime_lock();

// Does a call's work. A Refusal becomes a warning and the call's result, and the solution goes on
// as it would on a card. A kernel's fault ends the program.
cudaError_t answer(Site at, const std::function<void()>& work, bool vital = false);

std::string place(Site at);

// Prints the line for the grader, and exits.
[[noreturn]] void conclude(const char* verdict, const std::string& message);

// Harmless in a right solution, so these are shown only beside a wrong product.
extern std::vector<std::string> suspicions;

// Copies and launches are only tested against CUDA's limits, which is quick at any size.
// The refusal of a `vital` call is then the verdict.
extern bool limits_only;

// The host's local variables lie below this address.
extern const char* stack_top;

// --- streams.cpp

// Work is put off until something has to wait for it, so that a missing wait shows.
void enqueue(cudaStream_t stream, Site at, std::function<void()> work, bool is_kernel = false);
void finish(cudaStream_t stream);
void finish_all();

// The line of work that nothing has waited for, or "".
std::string unfinished_work();

// --- allocations.cpp

// Names one of the driver's n x n arrays.
void name_matrix(const char* name, const int* start, int n);
bool is_matrix_on_device(const int* start, int n);
void release_all();

// The name of the device array that holds the address, or null.
const std::string* device_array_at(const void* address);

// --- launch.cpp

// A sentence on the launch that ran last.
std::string describe_last_launch();

// How long one block may run, and all the kernels together.
void set_patience(double block_seconds, double total_seconds);

}  // namespace cuda_emulation
