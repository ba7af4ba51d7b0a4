// Counts a solution's launches on a GPU. With --wrap=NAME, the linker sends each call of NAME to
// __wrap_NAME, and each call of __real_NAME to the real one. make/homework.mk lists the names.

#include <cuda_runtime_api.h>

#include "homework/driver/gpu.h"

#define COUNT_CALLS(Result, name, parameters, arguments) \
  extern "C" Result __real_##name parameters;            \
  extern "C" Result __wrap_##name parameters {           \
    ++homework::kernels_launched();                      \
    return __real_##name arguments;                      \
  }

// nvcc turns <<<...>>> into this.
COUNT_CALLS(unsigned, __cudaPushCallConfiguration,
            (dim3 grid, dim3 block, size_t bytes, cudaStream_t stream),
            (grid, block, bytes, stream))

COUNT_CALLS(cudaError_t, cudaLaunchKernel,
            (const void* kernel, dim3 grid, dim3 block, void** values, size_t bytes,
             cudaStream_t stream),
            (kernel, grid, block, values, bytes, stream))

COUNT_CALLS(cudaError_t, cudaLaunchCooperativeKernel,
            (const void* kernel, dim3 grid, dim3 block, void** values, size_t bytes,
             cudaStream_t stream),
            (kernel, grid, block, values, bytes, stream))

COUNT_CALLS(cudaError_t, cudaGraphLaunch, (cudaGraphExec_t graph, cudaStream_t stream),
            (graph, stream))

#if CUDART_VERSION >= 11080
COUNT_CALLS(cudaError_t, cudaLaunchKernelExC,
            (const cudaLaunchConfig_t* configuration, const void* kernel, void** values),
            (configuration, kernel, values))
#endif
