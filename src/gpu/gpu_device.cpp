// A GPU as a Device: its memory, and launches timed with CUDA events.

#include <algorithm>
#include <cmath>

#include "src/checking/device.h"
#include "src/common/statistics.h"
#include "src/gpu/check.h"
#include "src/gpu/harness_kernels.h"
#include "src/gpu/stopwatch.h"
#include "src/harness/gpu.h"
#include "src/harness/sampling.h"
#include "src/harness/trip.h"
#include "src/product/slabs.h"

namespace gpu {
namespace {

void queue_product(const KernelCode& code, const Operands& operands) {
  if (!code.is_plain()) return code.multiply(operands);
  with_type(operands.type, [&](auto zero) {
    using T = decltype(zero);
    for_each_slab(code.tiling, operands.as<T>(),
                  [&](const Product<T>& slab) { launch(code.function<T>(), code.tiling, slab); });
  });
}

class GpuDevice final : public checking::Device {
 public:
  explicit GpuDevice(const Card& card)
      : flush_bytes_(2 * card.l2_bytes),
        parts_(allocate(COMPARISON_PARTS * sizeof(checking::Comparison))) {}

  std::size_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating memory");
    return {memory, cudaFree};
  }

  void copy_in(void* target, const void* source, std::size_t bytes) override {
    check(cudaMemcpy(target, source, bytes, cudaMemcpyHostToDevice), "copying to the GPU");
    wait_for_kernels();  // cudaMemcpy may return once the data is staged
  }

  void copy_out(void* target, const void* source, std::size_t bytes) override {
    check(cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost), "copying from the GPU");
  }

  void fill(Type type, checking::Fill fill, checking::Operand operand,
            const checking::Layout& layout, void* allocation) override {
    queue_fill(type, fill, operand, layout, allocation);
  }

  void compute_reference(const Operands& operands, const checking::Reference& reference) override {
    queue_reference(operands, reference, attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio));
  }

  checking::Comparison compare(Type type, const void* allocation, const checking::Layout& layout,
                               const checking::Reference& reference) override {
    queue_comparison(type, allocation, layout, reference,
                     static_cast<checking::Comparison*>(parts_.get()));
    std::vector<checking::Comparison> parts(COMPARISON_PARTS);
    copy_out(parts.data(), parts_.get(), parts.size() * sizeof(checking::Comparison));
    checking::Comparison whole{};
    for (const checking::Comparison& part : parts) whole.merge(part);
    return whole;
  }

  double run(const KernelCode& code, const Operands& operands) override {
    stopwatch_.time([&] { queue_product(code, operands); });
    return stopwatch_.finish().front();
  }

  // The opening probes also keep the GPU busy while the host queues the launches behind them, so
  // no sample includes a wait for the host.
  Burst time(const KernelCode& code, const Operands& operands, int samples, bool cold) override {
    if (!warm_) warm_up();
    for (int i = 0; i < harness::PROBES_FOR_A_PACE; ++i) stopwatch_.time(queue_probe);
    if (samples > harness::SAMPLES_OF_A_SLOW_LAUNCH) queue_product(code, operands);
    for (int i = 0; i < samples; ++i) {
      if (cold) flush_cache();
      stopwatch_.time([&] { queue_product(code, operands); });
    }
    for (int i = 0; i < harness::PROBES_FOR_A_PACE; ++i) stopwatch_.time(queue_probe);

    const std::vector<double> seconds = stopwatch_.finish();
    const auto first = seconds.begin() + harness::PROBES_FOR_A_PACE;
    const auto last = seconds.end() - harness::PROBES_FOR_A_PACE;
    return {{first, last}, median({seconds.begin(), first}), median({last, seconds.end()})};
  }

 private:
  // An idle card slows its clock. Keeps it busy until the pace has stopped changing.
  void warm_up() {
    constexpr int PROBES_IN_A_SPELL = 100;
    constexpr double SETTLED = 0.002;
    constexpr double LONGEST_SECONDS = 1;
    const auto start = std::chrono::steady_clock::now();
    double previous = 0;
    while (!warm_) {
      for (int i = 0; i < PROBES_IN_A_SPELL; ++i) stopwatch_.time(queue_probe);
      const double pace = median(stopwatch_.finish());
      warm_ = std::abs(pace - previous) < SETTLED * pace || seconds_since(start) > LONGEST_SECONDS;
      previous = pace;
    }
  }

  void flush_cache() {
    if (!zeros_) {
      zeros_ = allocate(flush_bytes_);
      check(cudaMemset(zeros_.get(), 0, flush_bytes_), "clearing memory");
    }
    queue_cache_flush(zeros_.get(), flush_bytes_);
  }

  std::size_t flush_bytes_;
  std::shared_ptr<void> parts_;
  std::shared_ptr<void> zeros_;
  Stopwatch stopwatch_;
  bool warm_ = false;
};

}  // namespace

std::unique_ptr<checking::Device> open_device(const Card& card) {
  return std::make_unique<GpuDevice>(card);
}

TripTimes multiply_from_host(const KernelCode& code, const Operands& on_host) {
  return with_type(on_host.type, [&](auto zero) {
    using T = decltype(zero);
    return multiply_on_gpu(code.function<T>(), code.tiling, on_host.as<T>());
  });
}

}  // namespace gpu
