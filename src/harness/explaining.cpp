#include "src/harness/explaining.h"

#include <cstdio>
#include <string>
#include <vector>

#include "src/checking/reporting.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/explain/explainer.h"
#include "src/harness/gpu.h"
#include "src/product/card.h"

namespace harness {
namespace {

// The machine's own GPU supplies what the options do not say.
std::optional<Card> card_for(const Options& options) {
  if (options.device == EMULATOR) return std::nullopt;
  if (options.device) return gpu::select_card(options.device);
  if (options.card.names_a_card()) return std::nullopt;
  try {
    return gpu::select_card(std::nullopt);
  } catch (const RunError& error) {
    notice(format("counting without this machine's GPU: %s", error.what()));
    return std::nullopt;
  }
}

// The CUDA runtime knows best, where the target is the machine's own card.
explain::Residency known_to_runtime(const Kernel& kernel, const Options& options) {
  explain::Residency residency;
  if (kernel.gpu == nullptr) return residency;
  const gpu::KernelResources used = gpu::resources_of(kernel.gpu(options.block), options.type);
  residency.footprint = {used.registers_per_thread, used.shared_bytes_per_block};
  residency.blocks = used.resident_blocks;
  return residency;
}

std::vector<const Kernel*> traceable_kernels(const Options& options) {
  std::vector<const Kernel*> kernels;
  std::string others;
  for (const Kernel* kernel : options.kernels) {
    if (kernel->traced != nullptr) {
      kernels.push_back(kernel);
    } else {
      others += (others.empty() ? "" : ", ") + std::string(kernel->name);
    }
  }
  const std::string reason =
      "--explain traces kernels that are one launch over a fixed grid of tiles, so not " + others;
  if (kernels.empty()) throw UsageError(reason + ". Try --kernels registers.");
  if (!others.empty()) notice(reason + ".");
  return kernels;
}

void print(const std::string& text) { std::fputs(text.c_str(), stdout); }

void print_shapes(explain::Explainer& explainer, const Options& options) {
  const bool as_table = !options.csv && !options.lines && options.shapes.size() > 1;
  if (as_table) print(explain::table_heading(explainer.outline()));
  for (const Shape& shape : options.shapes) {
    if (options.csv || as_table) {
      const explain::Explanation e = explainer.explain(shape);
      print(as_table        ? explain::table_row(e)
            : options.lines ? explain::lines_csv_rows(e)
                            : explain::csv_row(e));
      continue;
    }
    const explain::Explanation e = explainer.explain(shape, explain::Detail::advice);
    if (&shape != &options.shapes.front()) print("\n");
    print(options.lines ? explain::line_by_line(e) : explain::in_sentences(e));
  }
}

}  // namespace

int run_explain(const Options& options) {
  const std::vector<const Kernel*> kernels = traceable_kernels(options);
  const std::optional<Card> card = card_for(options);
  const profile::Target target = profile::target_for(options.card, card);
  if (options.csv) print(options.lines ? explain::lines_csv_header() : explain::csv_header());

  int status = 0;
  for (const Kernel* kernel : kernels) {
    if (!options.csv && kernel != kernels.front()) print("\n");
    if (const char* caveat = kernel->traced(options.block).caveat; *caveat != 0) notice(caveat);
    try {
      const bool ask_runtime = card && !options.card.capability && options.card.name.empty();
      explain::Explainer explainer(
          *kernel, options.block, options.type, target,
          ask_runtime ? known_to_runtime(*kernel, options) : explain::Residency{});
      print_shapes(explainer, options);
    } catch (const RunError& fault) {
      std::fflush(stdout);
      const std::string text = trimmed(fault.what(), ". \n");
      checking::print_fault(format("%s cannot be traced:%c%s%s", kernel->name,
                                   checking::names_a_line(text) ? '\n' : ' ', text.c_str(),
                                   ends_with(text, "?") ? "" : "."));
      status = 1;
    }
  }
  return status;
}

}  // namespace harness
