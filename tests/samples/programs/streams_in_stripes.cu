// Streams that write interleaved bytes of one array, joined by events, a callback and
// cudaFreeAsync.
#include <cstdio>

__global__ void stripe(char* bytes, int which) { bytes[threadIdx.x * 3 + which] = 'a' + which; }

int main() {
  char *bytes, *text;
  cudaStream_t main_stream, others[3];
  cudaEvent_t ready, done[3];
  cudaMallocHost(&text, 13);
  cudaStreamCreateWithFlags(&main_stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
  cudaMallocAsync(&bytes, 13, main_stream);
  cudaMemsetAsync(bytes, 0, 13, main_stream);
  cudaEventRecord(ready, main_stream);
  for (int i = 0; i < 3; ++i) {
    cudaStreamCreateWithFlags(&others[i], cudaStreamNonBlocking);
    cudaEventCreate(&done[i]);
    cudaStreamWaitEvent(others[i], ready);
    stripe<<<1, 4, 0, others[i]>>>(bytes, i);
    cudaEventRecord(done[i], others[i]);
    cudaStreamWaitEvent(main_stream, done[i]);
  }
  cudaMemcpyAsync(text, bytes, 13, cudaMemcpyDeviceToHost, main_stream);
  cudaFreeAsync(bytes, main_stream);
  cudaLaunchHostFunc(
      main_stream, [](void* line) { std::puts(static_cast<char*>(line)); }, text);
  return cudaStreamSynchronize(main_stream) != cudaSuccess || text[11] != 'c';
}
