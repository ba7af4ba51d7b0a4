// It includes what the emulator lacks, and has PTX that never runs. Names of its own are common
// ones.
#include <cublas_v2.h>
#include <cuda.h>
#include <mma.h>

#include <cstdio>
#include <string>
#include <vector>

using namespace nvcuda;

std::string format(const char* pattern, ...) { return pattern; }
std::vector<std::string> split(const std::string& text, char) { return {text}; }

struct Owner {
  int* data;
  Owner() { cudaMallocManaged(&data, sizeof(int)); }
  Owner(const Owner& other) : data(other.data), is_copy(true) {}
  ~Owner() {
    if (!is_copy) cudaFree(data);
  }
  bool is_copy = false;
};

template <typename... Terms>
__global__ void add(Owner owner, const float*, Terms... terms) {
  if (*owner.data < 0) asm volatile("trap;");
  *owner.data = (terms + ...);
}

int main() {
  Owner owner;
  *owner.data = 0;
  add<<<1, 1>>>(owner, nullptr, 1, 2L, 'a');
  cudaDeviceSynchronize();
  std::printf("%s %d\n", split(format("sum"), ' ')[0].c_str(), *owner.data);
}
