#include "src/product/kernel_table.h"

// Each copy is a function, such as naive_gpu: see plain_copy.cu.
#define COPY_OF(name, copy)        \
  [](int block) {                  \
    KernelCode name##_##copy(int); \
    return name##_##copy(block);   \
  }
#ifdef WITH_CUDA
#define GPU_COPY_OF(name) COPY_OF(name, gpu)
#define FAST_COPY_OF(name) COPY_OF(name, if_built)  // see src/gpu/fast_rungs.cpp
#else
#define GPU_COPY_OF(name) nullptr
#define FAST_COPY_OF(name) nullptr
#endif
#define PLAIN(name) GPU_COPY_OF(name), COPY_OF(name, emulated), COPY_OF(name, traced)

static std::vector<Kernel> all_kernels() {
  return {
      {"uncoalesced", "as global, but x runs along rows", PLAIN(uncoalesced)},
      {"naive", "the sum is kept in global memory", PLAIN(naive)},
      {"global", "one element for each thread, read from global memory", PLAIN(global)},
      {"shared", "tiles of A and B pass through shared memory", PLAIN(shared)},
      {"registers", "4 x 4 elements for each thread", PLAIN(registers)},
      {"warps", "8 x 8 for each thread, with vector loads, warp tiles and two buffers",
       PLAIN(warps)},
      {"tuned", "register tiles chosen for the shape, copies behind the arithmetic, no idle round",
       FAST_COPY_OF(tuned), COPY_OF(tuned, emulated), nullptr},
      {"tensor", "on Hopper's tensor cores: double as it is, float and int in pieces",
       FAST_COPY_OF(tensor), nullptr, nullptr},
      {"cublas", "NVIDIA's library, in its default mode", GPU_COPY_OF(cublas), nullptr, nullptr},
      {"cublaslt", "the quickest of that library's candidates for the shape", GPU_COPY_OF(cublaslt),
       nullptr, nullptr},
      {"yours", "the kernel in kernels/yours.cu", PLAIN(yours)},
  };
}

inline namespace product {

const std::vector<Kernel>& kernel_table() {
  static const std::vector<Kernel> table = all_kernels();
  return table;
}

const Kernel* find_kernel(std::string_view name) {
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.name == name) return &kernel;
  }
  return nullptr;
}

}  // namespace product
