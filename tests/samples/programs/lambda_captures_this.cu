// A device lambda reads a member, and so follows a this pointer into host memory.
#include <iostream>
template <class F>
__global__ void for_each(F f) {
  f(threadIdx.x);
}
class Vector {
  float* data_ = nullptr;

 public:
  Vector() { cudaMallocManaged(&data_, 64 * sizeof(float)); }
  ~Vector() { cudaFree(data_); }
  void fill(float v) {
    for_each<<<1, 64>>>([=] __device__(int i) {
      data_[i] = v;  // blamed
    });
  }
  bool holds(float v) const {
    if (cudaDeviceSynchronize() != cudaSuccess) return false;
    return data_[63] == v;
  }
};
int main() {
  Vector v;
  v.fill(3);
  bool ok = v.holds(3);
  std::cout << std::boolalpha << ok << '\n';
  return !ok;
}
