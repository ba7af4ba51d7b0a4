#include "src/checking/checking.h"

#include <algorithm>

#include "src/checking/diagnosis.h"
#include "src/checking/emulation_cost.h"
#include "src/checking/provenance.h"
#include "src/checking/reporting.h"
#include "src/checking/small_case.h"
#include "src/common/errors.h"
#include "src/emulator/emulator.h"

namespace checking {
namespace {

// Beyond this the tolerance grows large enough to hide many a dropped term.
constexpr int LONGEST_SHORT_SUM = 2048;

Verdict faulted(const KernelFault& fault, bool is_hopeless) {
  return {fault.what(), NAN, 0, is_hopeless};
}

Verdict check_one(Matrices& matrices, const KernelCode& code, bool traced) {
  traced = traced && code.is_emulated;
  const bool can_look_closer = code.is_emulated && !traced;
  Verdict verdict;
  try {
    verdict.rough_seconds = run_or_explain(matrices, traced ? code.traced() : code);
  } catch (const emulator::LaunchRefused& fault) {
    return faulted(fault, true);
  } catch (const emulator::NeverFinishes& fault) {
    return can_look_closer ? check_one(matrices, code, true) : faulted(fault, true);
  } catch (const KernelFault& fault) {
    if (can_look_closer) verdict = check_one(matrices, code, true);
    return verdict.right() ? faulted(fault, false) : verdict;
  }
  const Comparison comparison = matrices.compare();
  verdict.error = comparison.relative_error();
  if (comparison.passed()) return verdict;

  const Diagnosis diagnosis = diagnose(matrices, code, traced);
  verdict.fault = diagnosis.text;
  if (can_look_closer) {
    Verdict closer = check_one(matrices, code, true);
    if (!closer.right()) return closer;
  } else if (traced) {
    verdict.fault += lines_behind(diagnosis, code.traced(), matrices);
  } else if (code.traced != nullptr) {
    verdict.fault += emulators_opinion(code, matrices.type(), matrices.shape()).text;
  }
  return verdict;
}

// For as long as it lives.
struct ReversedThreads {
  ReversedThreads() { emulator::set_thread_order(emulator::ThreadOrder::descending); }
  ~ReversedThreads() { emulator::set_thread_order(emulator::ThreadOrder::ascending); }
};

}  // namespace

std::vector<Verdict> check_products(Matrices& matrices, const std::vector<KernelCode>& kernels,
                                    const Shape& shape, Fill fill, bool every_pass,
                                    bool every_kernels_accesses) {
  matrices.load(shape, fill);
  matrices.compute_reference();
  const bool traces_all = every_kernels_accesses && is_quick_to_trace(shape);
  std::vector<Verdict> verdicts;
  verdicts.reserve(kernels.size());
  for (const KernelCode& code : kernels) {
    verdicts.push_back(check_one(matrices, code, traces_all || !code.is_tested));
  }

  // The emulator takes the threads in the other order, so that a race cannot win both passes.
  const ReversedThreads reversed;
  bool have_reference = false;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const bool spared = !every_pass && shape.k <= LONGEST_SHORT_SUM &&
                        verdicts[i].rough_seconds > SLOW_LAUNCH_SECONDS;
    if (spared || !verdicts[i].right()) continue;
    matrices.load(shape, Fill::whole);
    if (!have_reference) matrices.compute_reference();
    have_reference = true;
    const Verdict second = check_one(matrices, kernels[i], false);
    verdicts[i].rough_seconds = std::min(verdicts[i].rough_seconds, second.rough_seconds);
    if (second.right()) continue;
    verdicts[i].fault = std::string("on the second pass (--fill whole),") +
                        (names_a_line(second.fault) ? "\n" : " ") + second.fault;
  }
  return verdicts;
}

Verdict check_on_emulator(const KernelCode& code, Type type, const Shape& shape) {
  const std::unique_ptr<Device> device = open_emulator();
  Matrices matrices(*device, type, /*margins=*/true);
  emulator::set_thread_order(emulator::ThreadOrder::ascending);
  return check_products(matrices, {code}, shape, Fill::random, /*every_pass=*/true).front();
}

double run_or_explain(Matrices& matrices, const KernelCode& code) {
  if (code.is_emulated || code.traced == nullptr) return matrices.run(code);
  try {
    return matrices.run(code);
  } catch (const RunError& error) {
    const Opinion opinion = emulators_opinion(code, matrices.type(), matrices.shape());
    if (!opinion.finds_a_fault) throw;
    print_fault(error.what() + opinion.text);
    throw RunError("after such an error the GPU takes no more work from this program.");
  }
}

}  // namespace checking
