#include "src/model/timed_kernel.h"

#include <map>

#include "src/common/text.h"
#include "src/product/fingerprint.h"

// make/report.mk compiles them from reference_kernels.cu.
KernelCode reference_global_traced(int block);
KernelCode reference_shared_traced(int block);

namespace model {
namespace {

// Null for any kernel but the lab's two.
const Kernel* as_handed_out(const std::string& name) {
  static const Kernel global{"reference_global", "", nullptr, nullptr, reference_global_traced};
  static const Kernel shared{"reference_shared", "", nullptr, nullptr, reference_shared_traced};
  return name == "global" ? &global : name == "shared" ? &shared : nullptr;
}

// Every point of every curve asks.
const std::string& remembered_fingerprint(const Kernel* kernel) {
  static std::map<const Kernel*, std::string> known;
  const auto [entry, is_new] = known.try_emplace(kernel);
  if (is_new && kernel != nullptr) entry->second = fingerprint_of(*kernel);
  return entry->second;
}

}  // namespace

TimedKernel timed_kernel(const data::Series& series) {
  const Kernel* current = find_kernel(series.kernel());
  if (current == nullptr || current->traced == nullptr) return {current, Version::current};
  const Kernel* original = as_handed_out(series.kernel());
  if (!series.known("fingerprint")) {
    if (original == nullptr) return {current, Version::unrecorded};
    if (remembered_fingerprint(original) == remembered_fingerprint(current))
      return {current, Version::current};
    return {original, Version::handed_out};
  }
  const std::string timed = series["fingerprint"];
  if (ends_with(timed, OTHER_GRID)) return {nullptr, Version::other_grid};
  if (timed == remembered_fingerprint(current)) return {current, Version::current};
  return {timed == remembered_fingerprint(original) ? original : nullptr, Version::stale};
}

bool is_stale(const data::Series& series, const data::Device& device) {
  return !device.shipped && timed_kernel(series).version == Version::stale;
}

std::string title_of(const data::Series& series, const data::Device& device) {
  return series.name() + (is_stale(series, device) ? " (stale)" : "");
}

}  // namespace model
