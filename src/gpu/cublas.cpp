// The first yardstick: cuBLAS in its default mode, opened only when it is asked for.

#include "src/gpu/cublas.h"

#include <unistd.h>

#include <cstdlib>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/gpu/check.h"

namespace {

constexpr int NO_TRANSPOSE = 0;  // CUBLAS_OP_N

std::string file_of(const char* name) { return format("lib%s.so.%d", name, CUDART_VERSION / 1000); }

void clear_environment() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) names.push_back(split(*entry, '=')[0]);
  for (const std::string& name : names) {
    if (!starts_with(name, "CUBLAS") && name != "NVIDIA_TF32_OVERRIDE") continue;
    unsetenv(name.c_str());
    notice(printable(name) + " is ignored, so that cuBLAS is the same yardstick for everyone.");
  }
}

struct Cublas {
  SharedLibrary library = gpu::open_cublas("cublas");
  void* handle = nullptr;
  int status = library.call("cublasCreate_v2", &handle);

  // It plans its tiles for the whole card unless it is told of a slice. 0 means the whole card.
  Cublas() { library.call("cublasSetSmCountTarget", handle, gpu::multiprocessors_in_slice); }
};

const Cublas& cublas() {
  static const Cublas instance;
  return instance;
}

std::string why_not_started() {
  if (!cublas().library.is_open()) {
    return file_of("cublas") + " was not found. Add its folder to LD_LIBRARY_PATH.";
  }
  return cublas().status == 0 ? "" : format("it did not start (status %d).", cublas().status);
}

const char* obstacle(Type type) {
  if (type == Type::int32) return "it has no product of 32-bit integers.";
  static const std::string reason = why_not_started();
  return reason.c_str();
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
  gpu::check_cublas(status, function);
}

void multiply(const Operands& operands) {
  if (operands.type == Type::float32) {
    gemm("cublasSgemm_v2", operands.as<float>());
  } else {
    gemm("cublasDgemm_v2", operands.as<double>());
  }
}

}  // namespace

SharedLibrary gpu::open_cublas(const char* name) {
  clear_environment();
  return SharedLibrary(file_of(name));
}

void gpu::check_cublas(int status, const char* function) {
  if (status != 0) throw RunError(format("%s failed with status %d.", function, status));
}

KernelCode cublas_gpu(int /*block*/) {
  KernelCode code;
  code.multiply = multiply;
  code.obstacle = obstacle;
  return code;
}
