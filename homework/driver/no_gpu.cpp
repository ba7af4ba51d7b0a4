#include "homework/driver/gpu.h"

namespace homework {

Gpu open_gpu(std::size_t /*bytes_needed*/) { return {false, "built without nvcc"}; }

std::string wait_for_gpu() { return ""; }

std::string last_cuda_error() { return ""; }

bool fetch_from_gpu(void* /*target*/, const void* /*source*/, std::size_t /*bytes*/) {
  return false;
}

void* allocate_plainly(std::size_t /*bytes*/) { return nullptr; }

void free_plainly(void* /*memory*/) {}

void name_array(const char* /*name*/, const int* /*start*/, int /*n*/) {}

void note_return() {}

}  // namespace homework
