// How the grader leads the driver through a run. The driver shares its process with the solution,
// so it is told nothing and trusted with nothing: the grader writes A and B straight into its
// memory, keeps the clock, and reads C out again.
#pragma once

#include <cstdint>

namespace homework {

// A socket. The first reply comes unasked, and brings a descriptor of the driver's memory.
constexpr int CHANNEL = 3;

enum class Step {
  greet,             // text: the solution's file
  open_gpu,          // text: the card's name, or why there is none
  make_arrays,       // addresses: A, B and C
  reserve_arrays,    // likewise, for a run in which no data moves
  allocate_plainly,  // three times cudaMalloc, to show what allocating alone takes
  free_plainly,
  allocate,  // three times allocateDeviceMemory
  multiply,  // text: the error that stopped the GPU's work
  fetch,     // addresses: copies of d_A, d_B and d_C; text: the last CUDA error
  release,
};

struct Request {
  Step step;
  int n;
};

struct Reply {
  Step step;
  int succeeded;
  int launched;  // a kernel, since the arrays were made
  std::uintptr_t addresses[3];
  char text[1024];
};

// The driver's side. Returns when the grader closes the socket.
void serve_grader();

}  // namespace homework
