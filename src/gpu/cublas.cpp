// The yardstick: cuBLAS in its default mode, opened only when it is asked for.

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/gpu/check.h"
#include "src/gpu/shared_library.h"
#include "src/product/kernel_code.h"

namespace {

constexpr int NO_TRANSPOSE = 0;  // CUBLAS_OP_N

std::string library_name() { return format("libcublas.so.%d", CUDART_VERSION / 1000); }

struct Cublas {
  SharedLibrary library{library_name()};
  void* handle = nullptr;
  int status = library.call("cublasCreate_v2", &handle);

  // It plans its tiles for the whole card unless it is told of a slice. 0 means the whole card.
  Cublas() { library.call("cublasSetSmCountTarget", handle, gpu::multiprocessors_in_slice); }
};

const Cublas& cublas() {
  static const Cublas instance;
  return instance;
}

std::string obstacle(Type type) {
  if (type == Type::int32) return "it has no product of 32-bit integers.";
  if (!cublas().library.is_open()) {
    return library_name() + " was not found. Add its folder to LD_LIBRARY_PATH.";
  }
  if (cublas().status != 0) return format("it did not start (status %d).", cublas().status);
  return "";
}

// cuBLAS stores by columns, so it sees each matrix transposed, and is asked for B' x A' = C'.
template <typename T>
void gemm(const char* function, const Product<T>& product) {
  const auto [m, n, k, lda, ldb, ldc] = product.shape;
  const T one = 1;
  const T zero = 0;
  const int status =
      cublas().library.call(function, cublas().handle, NO_TRANSPOSE, NO_TRANSPOSE, n, m, k, &one,
                            product.b, ldb, product.a, lda, &zero, product.c, ldc);
  if (status != 0) throw RunError(format("%s failed with status %d.", function, status));
}

void multiply(const Operands& operands) {
  if (operands.type == Type::float32) {
    gemm("cublasSgemm_v2", operands.as<float>());
  } else {
    gemm("cublasDgemm_v2", operands.as<double>());
  }
}

}  // namespace

KernelCode cublas_gpu(int /*block*/) {
  KernelCode code;
  code.multiply = multiply;
  code.obstacle = obstacle;
  return code;
}
