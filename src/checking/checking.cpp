#include "src/checking/checking.h"

#include <algorithm>

#include "src/checking/diagnosis.h"
#include "src/common/errors.h"
#include "src/emulator/emulator.h"

namespace {

// Beyond this the tolerance grows large enough to hide many a dropped term.
constexpr int LONGEST_SHORT_SUM = 2048;

Verdict check_one(Matrices& matrices, const KernelCode& code) {
  Verdict verdict;
  try {
    verdict.rough_seconds = matrices.run(code);
  } catch (const KernelFault& fault) {
    verdict.fault = fault.what();
    verdict.error = NAN;
    return verdict;
  }
  const Comparison comparison = matrices.compare();
  verdict.error = comparison.relative_error();
  if (!comparison.passed()) verdict.fault = diagnose(matrices, code);
  return verdict;
}

}  // namespace

std::vector<Verdict> check_products(Matrices& matrices, const std::vector<KernelCode>& kernels,
                                    const Shape& shape, Fill fill, bool every_pass) {
  matrices.load(shape, fill);
  matrices.compute_reference();
  std::vector<Verdict> verdicts;
  verdicts.reserve(kernels.size());
  for (const KernelCode& code : kernels) verdicts.push_back(check_one(matrices, code));

  // The emulator takes the threads in the other order, so that a race cannot win both passes.
  cpu::set_thread_order(cpu::ThreadOrder::descending);
  bool have_reference = false;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const bool spared = !every_pass && shape.k <= LONGEST_SHORT_SUM &&
                        verdicts[i].rough_seconds > SLOW_LAUNCH_SECONDS;
    if (spared || !verdicts[i].right()) continue;
    matrices.load(shape, Fill::whole);
    if (!have_reference) matrices.compute_reference();
    have_reference = true;
    const Verdict second = check_one(matrices, kernels[i]);
    verdicts[i].rough_seconds = std::min(verdicts[i].rough_seconds, second.rough_seconds);
    if (!second.right()) verdicts[i].fault = "on the second pass (--fill whole), " + second.fault;
  }
  cpu::set_thread_order(cpu::ThreadOrder::ascending);
  return verdicts;
}
