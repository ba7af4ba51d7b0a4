#include "src/harness/sweep.h"

#include <algorithm>

#include "src/checking/reporting.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/harness/gpu.h"
#include "src/harness/trip.h"
#include "src/product/sizes.h"

namespace harness {
namespace {

class Sweep {
 public:
  Sweep(const Plan& plan, checking::Device& device, Printer& printer)
      : plan_(plan),
        device_(device),
        printer_(printer),
        matrices_(device, plan.options.type, plan.options.margins),
        sampler_([this](std::size_t point, int samples) { return time(point, samples); },
                 plan.options.pace) {}

  bool run() {
    matrices_.reserve(plan_.options.shapes, plan_.kernels);
    printer_.start();
    if (!plan_.emulated() && !plan_.options.check_only) load_kernels();
    for (const Shape& shape : plan_.options.shapes) measure(shape);
    settle();
    if (plan_.in_sentences() && !plan_.emulated()) send_through_matmul_cu();
    printer_.finish(results_, matrices_);
    return std::all_of(results_.begin(), results_.end(),
                       [](const Result& result) { return result.verdict.right(); });
  }

 private:
  // A first launch also loads the kernel, which would make a quick one look slow.
  void load_kernels() {
    matrices_.load(plan_.options.shapes.front(), plan_.fill());
    for (const KernelCode& code : plan_.kernels) checking::run_or_explain(matrices_, code);
  }

  Burst time(std::size_t point, int samples) {
    const Result& result = results_[results_of_points_[point]];
    matrices_.load(result.shape, plan_.fill());
    return matrices_.time(plan_.kernels[result.kernel], samples, plan_.options.cold);
  }

  void measure(const Shape& shape) {
    const std::vector<checking::Verdict> verdicts = checking::check_products(
        matrices_, plan_.kernels, shape, plan_.fill(), plan_.emulated() || plan_.options.check_only,
        results_.empty() || plan_.options.check_only);
    for (std::size_t kernel = 0; kernel < verdicts.size(); ++kernel) {
      const checking::Verdict& verdict = verdicts[kernel];
      results_.push_back({kernel, shape, verdict, {}, {}});
      note_slabs(kernel, shape);
      if (!verdict.right()) {
        note_fault(results_.back());
      } else if (plan_.options.check_only) {
        continue;
      } else if (plan_.emulated()) {
        // Emulated times teach nothing that is worth a further launch.
        results_.back().timing = Timing{verdict.rough_seconds, 0, 1, 0, false};
      } else {
        results_of_points_.push_back(results_.size() - 1);
        results_.back().timing = sampler_.add(kernel, verdict.rough_seconds);
      }
    }
    printer_.size_done({results_.end() - static_cast<long>(verdicts.size()), results_.end()});
  }

  void note_slabs(std::size_t kernel, const Shape& shape) const {
    const KernelCode& code = plan_.kernels[kernel];
    const int height = code.is_plain() ? grid_for(code.tiling, shape.m, shape.n).y : 0;
    if (height <= MAX_GRID_Y) return;
    notice(format("%s needs %d blocks in y and a grid's limit is %d, so it takes %d launches.",
                  plan_.names[kernel].c_str(), height, MAX_GRID_Y, (height - 1) / MAX_GRID_Y + 1));
  }

  void settle() {
    const std::vector<Timing> timings = sampler_.settle();
    for (std::size_t point = 0; point < timings.size(); ++point) {
      Result& result = results_[results_of_points_[point]];
      const Timing& timing = timings[point];
      if (timing.seconds == result.timing->seconds && timing.noisy == result.timing->noisy)
        continue;
      result.timing = timing;
      printer_.revised(result);
    }
  }

  void send_through_matmul_cu() {
    if (plan_.options.check_only) return;
    matrices_.load(plan_.options.shapes.front(), plan_.fill());
    matrices_.compute_reference();
    for (Result& result : results_) {
      if (!result.timing) continue;
      const int count = result.timing->seconds > SLOW_LAUNCH_SECONDS ? 1 : 3;
      const std::optional<Trip> trip = make_trips(
          gpu::multiply_from_host, plan_.kernels[result.kernel], count, device_, matrices_);
      if (!trip) continue;
      if (trip->wrong_elements == 0) {
        result.trip = trip->seconds;
        continue;
      }
      result.timing.reset();
      result.verdict.fault = format(
          "%lld elements are wrong after the trip through multiply_on_gpu in matmul.cu.\n"
          "They were right on matrices that stayed on the GPU, so look at the copies.",
          static_cast<long long>(trip->wrong_elements));
      note_fault(result);
    }
  }

  void note_fault(const Result& result) {
    faults_.print(plan_.names[result.kernel], result.shape, result.verdict.fault);
  }

  const Plan& plan_;
  checking::Device& device_;
  Printer& printer_;
  checking::Matrices matrices_;
  checking::FaultPrinter faults_;
  std::vector<Result> results_;
  Sampler sampler_;
  std::vector<std::size_t> results_of_points_;
};

}  // namespace

bool run_sweep(const Plan& plan, checking::Device& device, Printer& printer) {
  return Sweep(plan, device, printer).run();
}

}  // namespace harness
