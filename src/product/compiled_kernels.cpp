#include "src/product/compiled_kernels.h"

#include <cstdlib>

// Built in by make/kernels.mk.
extern const char* const PTXAS_REPORT;

inline namespace product {
namespace {

int number_before(const std::string& text, const char* unit) {
  const std::size_t end = text.find(unit);
  if (end == std::string::npos) return 0;
  return std::atoi(&text[text.rfind(' ', end - 1)]);
}

// Its line stands apart from the entry, and names the function and the card in the same words.
std::optional<LoadWidths> shared_loads_of(const std::string& entry, const std::string& report) {
  const std::size_t name = entry.find('\'');
  const std::size_t start =
      report.find("Shared loads of " + entry.substr(name, entry.find('\n') - name));
  if (start == std::string::npos) return std::nullopt;
  const std::string line = report.substr(start, report.find('\n', start) - start);
  return LoadWidths{number_before(line, " narrow"), number_before(line, " pairs"),
                    number_before(line, " quads")};
}

}  // namespace

// An entry names its function in mangled form: multiply_naive<float, 16> is multiply_naiveIfLi16E.
std::vector<CompiledKernel> kernels_in_report(const std::string& report) {
  constexpr std::string_view START = "Compiling entry function";
  constexpr std::string_view PREFIX = "multiply_";
  std::vector<CompiledKernel> kernels;
  for (std::size_t at = report.find(START); at != std::string::npos;) {
    const std::size_t next = report.find(START, at + 1);
    const std::string entry = report.substr(at, next - at);
    at = next;
    for (const auto& [code, type] :
         {std::pair{"IfLi", Type::float32}, {"IdLi", Type::float64}, {"IjLi", Type::int32}}) {
      const std::size_t name = entry.find(PREFIX);
      const std::size_t end = entry.find(code, name);
      if (end == std::string::npos) continue;
      kernels.push_back({entry.substr(name + PREFIX.size(), end - name - PREFIX.size()),
                         type,
                         std::atoi(&entry[end + 4]),
                         std::atoi(&entry[entry.find("'sm_") + 4]),
                         {number_before(entry, " registers"), number_before(entry, " bytes smem")},
                         shared_loads_of(entry, report)});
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
