#include "src/product/compiled_kernels.h"

#include <cstdlib>

// Built in by make/kernels.mk.
extern const char* const PTXAS_REPORT;

inline namespace product {

// An entry names its function in mangled form: multiply_naive<float, 16> is multiply_naiveIfLi16E.
std::vector<CompiledKernel> kernels_in_report(const std::string& report) {
  constexpr std::string_view PREFIX = "multiply_";
  std::vector<CompiledKernel> kernels;
  for (const emulator::PtxasEntry& entry : emulator::ptxas_entries(report)) {
    for (const auto& [code, type] :
         {std::pair{"IfLi", Type::float32}, {"IdLi", Type::float64}, {"IjLi", Type::int32}}) {
      const std::size_t name = entry.symbol.find(PREFIX);
      const std::size_t end = entry.symbol.find(code, name);
      if (end == std::string::npos) continue;
      kernels.push_back({entry.symbol.substr(name + PREFIX.size(), end - name - PREFIX.size()),
                         type,
                         std::atoi(&entry.symbol[end + 4]),
                         entry.capability,
                         {entry.registers, entry.shared_bytes},
                         entry.shared_loads});
    }
  }
  return kernels;
}

const std::vector<CompiledKernel>& compiled_kernels() {
  static const std::vector<CompiledKernel> kernels = kernels_in_report(PTXAS_REPORT);
  return kernels;
}

std::optional<CompiledKernel> compiled_among(const std::vector<CompiledKernel>& kernels,
                                             std::string_view name, Type type,
                                             std::optional<int> block, int capability) {
  const CompiledKernel* best = nullptr;
  for (const CompiledKernel& kernel : kernels) {
    if (kernel.name != name || kernel.type != type || (block && kernel.block != *block)) continue;
    if (kernel.capability / 10 != capability / 10 || kernel.capability > capability) continue;
    if (best == nullptr || kernel.capability > best->capability) best = &kernel;
  }
  if (best == nullptr) return std::nullopt;
  return *best;
}

}  // namespace product
