#include "src/harness/printing.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <set>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/product/sizes.h"

namespace harness {
namespace {

double gflops(const Result& result) {
  const Shape& shape = result.shape;
  return 2.0 * shape.m * shape.n * shape.k / result.timing->seconds / 1e9;
}

// How many times faster shared is than global, if both have a steady time.
std::optional<double> speedup(const Plan& plan, const std::vector<Result>& results) {
  std::optional<Timing> global;
  std::optional<Timing> shared;
  for (const Result& result : results) {
    if (plan.names[result.kernel] == "global") global = result.timing;
    if (plan.names[result.kernel] == "shared") shared = result.timing;
  }
  if (!global || !shared || global->noisy || shared->noisy) return {};
  return global->seconds / shared->seconds;
}

void print_device(const Plan& plan) {
  if (plan.emulated()) {
    std::puts("Device: CPU (the emulator: its times say nothing about any GPU)");
    return;
  }
  const Card& card = *plan.card;
  const std::string count = card.sliced_from > 0 ? format("a slice of %d of its %d",
                                                          card.multiprocessors, card.sliced_from)
                                                 : std::to_string(card.multiprocessors);
  std::printf("Device: %s (capability %d.%d, %s multiprocessors)\n", card.name.c_str(),
              card.capability / 10, card.capability % 10, count.c_str());
}

class CsvPrinter final : public Printer {
 public:
  explicit CsvPrinter(const Plan& plan) : plan_(plan) {}

  void start() override {
    std::puts("kernel,device,block,type,m,n,k,seconds,spread,samples,gflops,error,status,pace");
  }
  void size_done(const std::vector<Result>& results) override {
    for (const Result& result : results) revised(result);
  }
  void revised(const Result& result) override {
    if (plan_.options.live) print(result);
  }
  void finish(const std::vector<Result>& results, checking::Matrices& /*matrices*/) override {
    if (plan_.options.live) return;
    for (const Result& result : results) print(result);
  }

 private:
  void print(const Result& result) const {
    const std::optional<Timing>& timing = result.timing;
    const std::string block =
        plan_.kernels[result.kernel].own_tiles ? "auto" : std::to_string(plan_.options.block);
    const std::string times = timing ? format("%.6e,%.5f,%d,%.6g", timing->seconds, timing->spread,
                                              timing->samples, gflops(result))
                                     : ",,0,";
    const std::string error =
        std::isfinite(result.verdict.error) ? format("%.3e", result.verdict.error) : "";
    const char* status = !result.verdict.right()   ? "wrong"
                         : timing && timing->noisy ? "noisy"
                                                   : "ok";
    const std::string pace = timing && timing->pace > 0 ? format("%.5e", timing->pace) : "";
    std::printf("%s,%s,%s,%s,%d,%d,%d,%s,%s,%s,%s\n", plan_.names[result.kernel].c_str(),
                plan_.device_name().c_str(), block.c_str(), name_of(plan_.options.type),
                result.shape.m, result.shape.n, result.shape.k, times.c_str(), error.c_str(),
                status, pace.c_str());
  }

  const Plan& plan_;
};

class TablePrinter final : public Printer {
 public:
  explicit TablePrinter(const Plan& plan) : plan_(plan) {}

  void start() override {
    print_device(plan_);
    std::printf("%s, block %d; %s\n%12s", name_of(plan_.options.type), plan_.options.block,
                plan_.options.check_only ? "every element checked"
                                         : "seconds, each product checked; * marks a noisy time",
                "size");
    for (const std::string& name : plan_.names) std::printf(" %12s ", name.c_str());
    const auto runs = [&](const char* name) {
      return std::count(plan_.names.begin(), plan_.names.end(), name) > 0;
    };
    std::puts(runs("global") && runs("shared") && !plan_.options.check_only ? " speed-up" : "");
  }

  void size_done(const std::vector<Result>& results) override {
    std::printf("%12s", size_text(results.front().shape).c_str());
    for (const Result& result : results) std::printf(" %13s", cell(result).c_str());
    if (const auto ratio = speedup(plan_, results)) std::printf(" %8.2f", *ratio);
    std::puts("");
  }

  // A speed-up that was shown may have come from two clocks, so such a row is printed afresh.
  void revised(const Result& result) override { revised_.insert(size_text(result.shape)); }

  void finish(const std::vector<Result>& results, checking::Matrices& /*matrices*/) override {
    if (!revised_.empty()) std::puts("After the drift check, these rows replace those above:");
    for (auto row = results.begin(); row != results.end(); row += plan_.kernels.size()) {
      if (revised_.count(size_text(row->shape)) > 0) size_done({row, row + plan_.kernels.size()});
    }
  }

 private:
  static std::string cell(const Result& result) {
    if (!result.timing) return result.verdict.right() ? "ok " : "wrong ";
    return seconds_text(result.timing->seconds) + (result.timing->noisy ? "*" : " ");
  }

  const Plan& plan_;
  std::set<std::string> revised_;  // sizes
};

void print_matrix(const char* title, const checking::Matrices& matrices,
                  checking::Operand operand) {
  std::printf("\n%s =\n", title);
  with_type(matrices.type(), [&](auto zero) {
    using T = decltype(zero);
    const checking::Layout layout = matrices.layout(operand);
    const std::vector<T> elements = matrices.download<T>(operand);
    for (int row = 0; row < layout.rows; ++row) {
      for (int col = 0; col < layout.cols; ++col) {
        std::printf(matrices.fill() == checking::Fill::digits ? " %4g"
                    : std::is_integral_v<T>                   ? " %11.0f"
                                                              : " %11.5g",
                    checking::as_number(elements[layout.before + row * layout.stride + col]));
      }
      std::puts("");
    }
  });
}

// Course scripts grep for "Global" and "Shared", so only the time lines may hold those words.
class ReportPrinter final : public Printer {
 public:
  explicit ReportPrinter(const Plan& plan) : plan_(plan) {}

  void start() override {
    print_device(plan_);
    const auto [m, n, k, lda, ldb, ldc] = plan_.options.shapes.front();
    std::printf("Product: C (%d x %d) = A (%d x %d) x B (%d x %d), %s; row strides %d, %d, %d\n", m,
                n, m, k, k, n, name_of(plan_.options.type), ldc, lda, ldb);
    for (std::size_t i = 0; i < plan_.kernels.size(); ++i) {
      if (!plan_.kernels[i].is_plain()) continue;
      const Tiling& tiling = plan_.kernels[i].tiling;
      const Grid grid = grid_for(tiling, m, n);
      std::printf("Grid for %s: %d x %d blocks of %d x %d threads\n", plan_.names[i].c_str(),
                  grid.x, grid.y, tiling.threads_x, tiling.threads_y);
    }
  }

  void size_done(const std::vector<Result>& /*results*/) override {}
  void revised(const Result& /*result*/) override {}

  void finish(const std::vector<Result>& results, checking::Matrices& matrices) override {
    std::printf("Memory: %.1f MiB for the matrices and their check\n",
                static_cast<double>(matrices.bytes_held()) / (1 << 20));
    matrices.load(results.front().shape, plan_.fill());
    if (plan_.by_hand()) print_matrices(results, matrices);
    for (const Result& result : results) print_verdict(result);
    if (plan_.options.check_only) return;

    std::vector<double> transfers;
    for (const Result& result : results) {
      if (!result.trip) continue;
      const auto [copy_in, kernel, copy_back] = *result.trip;
      std::printf("Trip of %s: copy in %.3g ms, multiply %.3g ms, copy back %.3g ms; C checked\n",
                  plan_.names[result.kernel].c_str(), 1e3 * copy_in, 1e3 * kernel, 1e3 * copy_back);
      transfers.push_back(copy_in + copy_back);
    }
    // With no trip through matmul.cu, the harness times the same copies on its own matrices.
    const double transfer = transfers.empty() ? matrices.time_transfers() : median(transfers);
    std::printf("\nData transfer time = %s sec\n", seconds_text(transfer).c_str());
    for (const Result& result : results) {
      if (!result.timing) continue;
      std::string title = plan_.names[result.kernel];
      title[0] = static_cast<char>(std::toupper(title[0]));
      std::printf("%s kernel time = %s sec\n", title.c_str(),
                  seconds_text(result.timing->seconds).c_str());
    }
    if (const auto ratio = speedup(plan_, results)) std::printf("Speedup = %6.2f\n", *ratio);
    const auto is_noisy = [](const Result& result) {
      return result.timing && result.timing->noisy;
    };
    if (std::any_of(results.begin(), results.end(), is_noisy)) {
      std::puts("A noisy time is compared with no other. Try again when the GPU is idle.");
    }
  }

 private:
  // Shows the first wrong kernel's product if there is one, since that is the one to study.
  void print_matrices(const std::vector<Result>& results, checking::Matrices& matrices) const {
    print_matrix("A", matrices, checking::Operand::a);
    print_matrix("B", matrices, checking::Operand::b);
    auto shown = std::find_if(results.begin(), results.end(),
                              [](const Result& result) { return !result.verdict.right(); });
    if (shown == results.end()) shown = results.begin();
    try {
      matrices.run(plan_.kernels[shown->kernel]);
      print_matrix(("C (from " + plan_.names[shown->kernel] + ")").c_str(), matrices,
                   checking::Operand::c);
    } catch (const KernelFault&) {
      std::puts("\nThere is no C: the kernel did not finish.");
    }
    std::puts("");
  }

  void print_verdict(const Result& result) const {
    std::printf("Check of %s: ", plan_.names[result.kernel].c_str());
    if (!result.verdict.right()) {
      std::puts("wrong, so it gets no time");
      return;
    }
    std::printf("ok, every element (error %.2g)", result.verdict.error);
    if (result.timing && !plan_.emulated()) {
      std::printf("; %.5g GFLOP/s, spread %.2f%% in %d samples%s", gflops(result),
                  100 * result.timing->spread, result.timing->samples,
                  result.timing->noisy ? ", noisy" : "");
    }
    std::puts("");
  }

  const Plan& plan_;
};

}  // namespace

std::unique_ptr<Printer> printer_for(const Plan& plan) {
  if (plan.options.csv) return std::make_unique<CsvPrinter>(plan);
  if (plan.options.shapes.size() > 1) return std::make_unique<TablePrinter>(plan);
  return std::make_unique<ReportPrinter>(plan);
}

std::string seconds_text(double seconds) {
  const int leading_zeros =
      seconds > 0 ? -static_cast<int>(std::floor(std::log10(seconds))) - 1 : 0;
  return format("%.*f", std::max(6, leading_zeros + 4), seconds);
}

}  // namespace harness
