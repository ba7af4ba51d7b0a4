// The emulator as a Device: host memory, and kernels run by emulator::emulate.

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "src/checking/device.h"
#include "src/checking/product_arrays.h"
#include "src/common/statistics.h"

namespace checking {
namespace {

template <typename T>
void reference_product(const Product<T>& product, const Reference& reference) {
  const auto [m, n, k, lda, ldb, ldc] = product.shape;
  for (int row = 0; row < m; ++row) {
    std::vector<ReferenceSum<T>> sums(n);
    for (int i = 0; i < k; ++i) {
      for (int col = 0; col < n; ++col) {
        sums[col].add(product.a[row * lda + i], product.b[i * ldb + col]);
      }
    }
    for (int col = 0; col < n; ++col) {
      reference.values[row * n + col] = sums[col].value();
      static_cast<T*>(reference.magnitudes)[row * n + col] = sums[col].magnitude;
    }
  }
}

// The same sums, kept where the compiler can add to several at once.
void reference_product(const Product<float>& product, const Reference& reference) {
  const Shape& shape = product.shape;
  for (int row = 0; row < shape.m; ++row) {
    double* const values = reference.values + row * shape.n;
    float* const magnitudes = static_cast<float*>(reference.magnitudes) + row * shape.n;
    std::fill_n(values, shape.n, 0);
    std::fill_n(magnitudes, shape.n, 0);
    for (int i = 0; i < shape.k; ++i) {
      const float a = product.a[row * shape.lda + i];
      const float* const b = product.b + i * shape.ldb;
      for (int col = 0; col < shape.n; ++col) {
        ReferenceSum<float> sum{values[col], magnitudes[col]};
        sum.add(a, b[col]);
        values[col] = sum.sum;
        magnitudes[col] = sum.magnitude;
      }
    }
  }
}

class CpuDevice final : public Device {
 public:
  std::size_t free_bytes() override {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    return emulator::allocate_guarded(bytes);
  }

  void copy_in(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }
  void copy_out(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  void fill(Type type, Fill fill, Operand operand, const Layout& layout,
            void* allocation) override {
    with_type(type, [&](auto zero) {
      using T = decltype(zero);
      for (std::int64_t i = 0; i < layout.elements(); ++i) {
        static_cast<T*>(allocation)[i] = initial_element<T>(fill, operand, layout, i);
      }
    });
  }

  void compute_reference(const Operands& operands, const Reference& reference) override {
    with_type(operands.type,
              [&](auto zero) { reference_product(operands.as<decltype(zero)>(), reference); });
  }

  Comparison compare(Type type, const void* allocation, const Layout& layout,
                     const Reference& reference) override {
    Comparison comparison{};
    with_type(type, [&](auto zero) {
      for (std::int64_t i = 0; i < layout.elements(); ++i) {
        comparison.judge(static_cast<const decltype(zero)*>(allocation), layout, reference, i);
      }
    });
    return comparison;
  }

  double run(const KernelCode& code, const Operands& operands) override {
    const auto start = std::chrono::steady_clock::now();
    run_product(code, operands);
    return seconds_since(start);
  }

  Burst time(const KernelCode& code, const Operands& operands, int samples,
             bool /*cold*/) override {
    Burst burst{};
    for (int i = 0; i < samples; ++i) burst.seconds.push_back(run(code, operands));
    return burst;
  }
};

}  // namespace

std::unique_ptr<Device> open_emulator() { return std::make_unique<CpuDevice>(); }

}  // namespace checking
