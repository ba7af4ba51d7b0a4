// Runs saxpy from four host threads, each on its own per-thread stream.
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>
__global__ void saxpy(int n, float a, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] += a * i;
}
class Worker {
  float* d_{};
  std::vector<float> h_;

 public:
  explicit Worker(int n) : h_(n, 1.f) {
    cudaSetDevice(0);
    cudaMalloc(&d_, n * 4);
    cudaHostRegister(h_.data(), n * 4, cudaHostRegisterDefault);
  }
  ~Worker() {
    cudaHostUnregister(h_.data());
    cudaFree(d_);
  }
  bool operator()(float a) {
    int g, b, n = h_.size();
    auto s = cudaStreamPerThread;
    cudaOccupancyMaxPotentialBlockSize(&g, &b, saxpy);
    cudaMemcpyAsync(d_, h_.data(), n * 4, cudaMemcpyHostToDevice, s);
    saxpy<<<std::min(g, 2), b, 0, s>>>(n, a, d_);
    cudaMemcpyAsync(h_.data(), d_, n * 4, cudaMemcpyDeviceToHost, s);
    return cudaStreamSynchronize(s) == cudaSuccess && h_.back() == 1 + a * (n - 1);
  }
};
int main() {
  std::atomic<int> ok{0};
  std::vector<std::thread> ts;
  for (int i = 0; i < 4; i++) ts.emplace_back([&, i] { ok += Worker(3000)(i); });
  for (auto& t : ts) t.join();
  printf("%d workers right\n", ok.load());
  return ok != 4;
}
