// Pipelines copies and kernels over streams joined by events, with a host callback.
#include <stdio.h>
#define CK(x)                                \
  do {                                       \
    cudaError_t e = (x);                     \
    if (e) {                                 \
      printf("%s\n", cudaGetErrorString(e)); \
      return 1;                              \
    }                                        \
  } while (0)
__global__ void twice(int* p) { p[threadIdx.x] *= 2; }
static int *h, total;
void CUDART_CB done(void* p) {
  for (int i = 0; i < 1024; i++) *(int*)p += h[i];
}
int main() {
  cudaStream_t up, run, down;
  cudaEvent_t a, t0, t1;
  int *d, lo, hi;
  float ms;
  CK(cudaDeviceGetStreamPriorityRange(&lo, &hi));
  CK(cudaStreamCreate(&up));
  CK(cudaStreamCreateWithPriority(&run, cudaStreamNonBlocking, hi));
  CK(cudaStreamCreateWithFlags(&down, cudaStreamNonBlocking));
  CK(cudaEventCreateWithFlags(&a, cudaEventDisableTiming));
  CK(cudaEventCreate(&t0));
  CK(cudaEventCreate(&t1));
  CK(cudaHostAlloc(&h, 4096, cudaHostAllocPortable));
  CK(cudaMallocAsync(&d, 4096, up));
  for (int i = 0; i < 1024; i++) h[i] = 1;
  CK(cudaEventRecord(t0, up));
  for (int o = 0; o < 1024; o += 256) {
    CK(cudaMemcpyAsync(d + o, h + o, 1024, cudaMemcpyHostToDevice, up));
    CK(cudaEventRecord(a, up));
    CK(cudaStreamWaitEvent(run, a));
    twice<<<1, 256, 0, run>>>(d + o);
    CK(cudaEventRecord(a, run));
    CK(cudaStreamWaitEvent(down, a, 0));
    CK(cudaMemcpyAsync(h + o, d + o, 1024, cudaMemcpyDeviceToHost, down));
  }
  CK(cudaLaunchHostFunc(down, done, &total));
  CK(cudaFreeAsync(d, down));
  CK(cudaEventRecord(t1, down));
  while (cudaEventQuery(t1) == cudaErrorNotReady)
    ;
  CK(cudaEventElapsedTime(&ms, t0, t1));
  if (total != 2048 || h[1023] != 2) return 1;
  printf("pipeline ok\n");
  CK(cudaDeviceReset());
}
