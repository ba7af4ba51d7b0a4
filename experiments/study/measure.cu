// Checks and times every kernel of the study, and prints CSV.
//
//   measure SIZE...           check, then time
//   measure --once SIZE...    one launch of each case named on standard input, for the profiler
#include <cstdio>
#include <iostream>
#include <string>

#include "experiments/study/cases.h"
#include "src/gpu/experiment.h"

namespace {

constexpr int THREADS = 256;
constexpr int REPEATS = 5;

// Whole numbers below 8, so that every type holds every sum exactly, in any order.
template <typename T>
__global__ void fill(T* matrix, int count, unsigned seed) {
  const unsigned i = blockIdx.x * THREADS + threadIdx.x;
  unsigned bits = (i + seed) * 2654435761U;
  bits = (bits ^ bits >> 15) * 2246822519U;
  if (i < static_cast<unsigned>(count)) matrix[i] = static_cast<T>(bits >> 29);
}

template <typename T>
__global__ void find_product(const T* a, const T* b, T* c, int n) {
  const int i = static_cast<int>(blockIdx.x * THREADS + threadIdx.x);
  if (i >= n * n) return;
  T sum = 0;
  for (int step = 0; step < n; ++step) sum += a[i / n * n + step] * b[step * n + i % n];
  c[i] = sum;
}

template <typename T>
__global__ void find_difference(const T* c, const T* expected, int count, int* differs) {
  const int i = static_cast<int>(blockIdx.x * THREADS + threadIdx.x);
  if (i < count && c[i] != expected[i]) *differs = 1;
}

template <typename T>
class Bench {
 public:
  explicit Bench(int n) : n_(n), blocks_((n * n + THREADS - 1) / THREADS) {
    for (T** matrix : {&a_, &b_, &c_, &expected_}) *matrix = new_zeros<T>(std::size_t{1} * n * n);
    fill<<<blocks_, THREADS>>>(a_, n * n, 1);
    fill<<<blocks_, THREADS>>>(b_, n * n, 1U << 30);
    find_product<<<blocks_, THREADS>>>(a_, b_, expected_, n);
  }
  ~Bench() {
    for (T* matrix : {a_, b_, c_, expected_}) check(cudaFree(matrix));
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;

  void launch(const KernelCode& kernel) {
    const Tiling& tiling = kernel.tiling;
    const int down = (n_ + tiling.rows - 1) / tiling.rows;
    const int across = (n_ + tiling.cols - 1) / tiling.cols;
    void* arguments[] = {&a_, &b_, &c_, &n_, &n_, &n_, &n_, &n_, &n_};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel.function<T>()),
                           tiling.x_along_rows ? dim3(down, across) : dim3(across, down),
                           dim3(tiling.threads_x, tiling.threads_y), arguments, tiling.shared_bytes,
                           nullptr));
  }

  bool is_right(const KernelCode& kernel) {
    static int* const differs = new_zeros<int>(1);
    check(cudaMemset(differs, 0, sizeof(int)));
    check(cudaMemset(c_, 0xff, sizeof(T) * n_ * n_));
    launch(kernel);
    find_difference<<<blocks_, THREADS>>>(c_, expected_, n_ * n_, differs);
    return value_at(differs) == 0;
  }

 private:
  int n_, blocks_;
  T *a_ = nullptr, *b_ = nullptr, *c_ = nullptr, *expected_ = nullptr;
};

template <typename T>
bool measure_all(int n, bool once) {
  Bench<T> bench(n);
  bool all_right = true;
  for (const auto& [name, study] : study_cases()) {
    const KernelCode kernel = study.code(0);
    if (kernel.function<T>() == nullptr) continue;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel.function<T>())));
    if (attributes.maxThreadsPerBlock < kernel.tiling.threads_x * kernel.tiling.threads_y) {
      std::fprintf(stderr, "%s has too many registers to launch.\n", name.c_str());
      continue;
    }
    if (!bench.is_right(kernel)) {
      std::fprintf(stderr, "%s is wrong at %d.\n", name.c_str(), n);
      all_right = false;
    }
    const double seconds = once ? 0 : median_seconds([&] { bench.launch(kernel); }, REPEATS);
    std::printf("%s,%d,%d,%d,%.4g\n", name.c_str(), n, multiprocessors(), attributes.numRegs,
                seconds);
  }
  return all_right;
}

}  // namespace

int main(int argc, char** argv) {
  const bool once = argc > 1 && std::string(argv[1]) == "--once";
  if (once) {
    std::map<std::string, Case> named;
    for (std::string name; std::cin >> name;) named.insert(study_cases().extract(name));
    study_cases() = named;
  }
  std::puts("case,n,sms,registers,seconds");
  bool all_right = true;
  for (int i = once ? 2 : 1; i < argc; ++i) {
    const int n = std::stoi(argv[i]);
    all_right &= measure_all<float>(n, once);
    all_right &= measure_all<double>(n, once);
    all_right &= measure_all<unsigned>(n, once);
  }
  return all_right ? 0 : 1;
}
