#include "homework/driver/gpu.h"

namespace homework {

Gpu open_gpu(std::size_t /*bytes_needed*/) { return {false, "built without nvcc"}; }

std::string wait_for_gpu() { return ""; }

std::string last_cuda_error() { return ""; }

bool fetch_from_gpu(void* /*target*/, const void* /*source*/, std::size_t /*bytes*/) {
  return false;
}

}  // namespace homework
