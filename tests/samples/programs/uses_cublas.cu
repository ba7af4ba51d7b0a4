// It calls one of NVIDIA's libraries.
#include <cublas_v2.h>

int main() {
  cublasHandle_t handle;  // blamed
  return cublasCreate(&handle);
}
