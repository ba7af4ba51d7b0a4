// What the two yardsticks share. Neither needs cuBLAS's headers, or the library until it is used.
#pragma once

#include "src/gpu/shared_library.h"
#include "src/product/kernel_code.h"

KernelCode cublas_gpu(int block);

namespace gpu {

// "cublas" or "cublasLt", of this toolkit's version. Variables of the environment can make cuBLAS
// use less precision or other kernels, so they are first removed, each with a notice.
SharedLibrary open_cublas(const char* name);

// Throws RunError unless the status is 0.
void check_cublas(int status, const char* function);

}  // namespace gpu
