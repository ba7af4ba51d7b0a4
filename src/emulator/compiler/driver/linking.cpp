#include "src/emulator/compiler/driver/linking.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/include/emulator/shared_memory.h"

namespace emulator::compiler {
namespace {

constexpr long MOST_CONSTANT_BYTES = 65536;
constexpr int VARIABLE_ALIGNMENT = 256;

// runtime/device_library.cpp has these.
const std::map<std::string, std::string> DEVICE_LIBRARY = {
    {"printf", "cpu_nvcc_printf"}, {"clock", "cpu_nvcc_clock"}, {"malloc", "cpu_nvcc_heap"},
    {"free", "cpu_nvcc_heap"},     {"_Znwm", "cpu_nvcc_heap"},  {"_Znam", "cpu_nvcc_heap"}};

// Those with a dot are the compiler's own, and differ from copy to copy.
bool is_from_source(const std::string& symbol) { return !contains(symbol, "."); }

bool is_variable(const std::string& name, const Symbol& symbol) {
  return !symbol.is_function && !symbol.is_thread_local &&
         !starts_with(name, "_ZT");  // a vtable holds one copy's functions
}

long static_shared_bytes(const Assembly& quick, const std::string& kernel) {
  long bytes = 0;
  for (const std::string& name : quick.reachable_from(kernel)) {
    const Symbol& symbol = quick.symbols.at(name);
    if (symbol.is_thread_local && !starts_with(name, "_ZGV") && name != "__tls_guard")
      bytes += symbol.bytes;
  }
  return bytes;
}

// nvcc's names for CUDA's own types differ, so the parameters are compared only among overloads.
const PtxasEntry* entry_for(const CompiledCopies& copies, const std::string& kernel) {
  const PtxasEntry* found = nullptr;
  for (const PtxasEntry& entry : copies.from_nvcc) {
    if (demangled(entry.symbol) == demangled(kernel)) return &entry;
    if (instance_name(entry.symbol) != instance_name(kernel)) continue;
    if (found == nullptr || entry.registers < found->registers) found = &entry;
  }
  return found;
}

class Joiner {
 public:
  explicit Joiner(const CompiledCopies& copies) : copies_(copies) {
    const std::set<std::string> used = copies.traced.reachable_from_kernels();
    for (const auto& [name, symbol] : copies.traced.symbols) {
      if (!is_variable(name, symbol) || !is_from_source(name)) continue;
      const bool is_inside_function = starts_with(name, "_ZZ") || starts_with(name, "_ZGVZ");
      const auto declared = copies.outline.variables.find(plain_name(name));
      if (is_inside_function && symbol.is_writable && used.count(name) != 0)
        variables_[name] = VariableSpace::device;
      if (is_inside_function || declared == copies.outline.variables.end()) continue;
      variables_[name] = symbol.is_writable ? declared->second : VariableSpace::read_only;
    }
    for (const Function& function : copies.outline.functions) {
      if (function.runs_on_gpu() && !function.has_body) declared_on_gpu_.insert(function.name);
    }
  }

  const std::map<std::string, VariableSpace>& variables() const { return variables_; }

  std::string for_gpu(const Assembly& assembly, const char* copy) const {
    Relabelling changes{DEVICE_LIBRARY, {}, /*drops_constructors=*/true};
    std::string bindings;
    for (const auto& [name, symbol] : assembly.symbols) {
      rename_what_is_elsewhere(assembly, symbol, copy, changes);
      if (!is_from_source(name)) continue;
      const bool is_shared_by_copies = is_variable(name, symbol);
      const std::string& label = changes.names[name] =
          label_of(name, is_shared_by_copies ? "device" : copy, symbol.is_public);
      if (is_shared_by_copies)
        bindings += "\t.weak " + label + "\n";  // so the first copy's serves both
      if (symbol.kernel_bounds && !symbol.is_public) bindings += "\t.globl " + label + "\n";
      if (symbol.is_thread_local) changes.guarded[name] = VARIABLE_ALIGNMENT;
      if (const auto found = variables_.find(name); found != variables_.end()) {
        changes.guarded[name] =
            found->second == VariableSpace::managed ? SHADOW_ALIGNMENT : VARIABLE_ALIGNMENT;
      }
    }
    for (const std::string& group : assembly.groups) {
      if (is_from_source(group)) changes.names.try_emplace(group, label_of(group, copy, true));
    }
    return assembly.relabelled(changes) + bindings;
  }

  std::string for_host() const {
    Relabelling changes;
    std::string tables;
    for (const auto& [name, space] : variables_) {
      const Symbol& symbol = copies_.traced.symbols.at(name);
      const std::string on_device = label_of(name, "device", symbol.is_public);
      std::string shadow = "0";
      if (copies_.host.symbols.count(name) != 0 && !starts_with(name, "_ZZ")) {
        const bool is_managed = space == VariableSpace::managed;
        shadow = changes.names[name] = is_managed               ? on_device
                                       : copies_.is_relocatable ? name
                                                                : label_of(name, "shadow", false);
        if (is_managed) tables += "\t.weak " + on_device + "\n";
        if (space != VariableSpace::read_only) changes.guarded[name] = SHADOW_ALIGNMENT;
      }
      const std::string text = demangled(name);
      tables += record("cpu_nvcc_variables", text.substr(text.rfind(':') + 1),
                       format("1b, %s, %s, %ld, %d", on_device.c_str(), shadow.c_str(),
                              symbol.bytes, static_cast<int>(space)));
    }
    for (const auto& [name, symbol] : copies_.host.symbols) {
      if (symbol.kernel_bounds) tables += kernel_record(name, symbol);
    }
    return copies_.host.relabelled(changes) + tables;
  }

 private:
  std::string label_of(const std::string& name, const char* copy, bool is_public) const {
    return name + "." + copy + (copies_.is_relocatable && is_public ? "" : "." + copies_.unit);
  }

  // Otherwise the linker would give a kernel the host's copy.
  void rename_what_is_elsewhere(const Assembly& assembly, const Symbol& user, const char* copy,
                                Relabelling& changes) const {
    for (const Reference& use : user.references) {
      if (assembly.symbols.count(use.symbol) != 0 || changes.names.count(use.symbol) != 0) continue;
      const std::string name = plain_name(use.symbol);
      const bool is_librarys =
          starts_with(qualified_name(use.symbol), "std::") || contains(use.symbol, "8emulator");
      if (declared_on_gpu_.count(name) != 0 && !is_librarys && !starts_with(use.symbol, "_Zd")) {
        changes.names[use.symbol] = label_of(use.symbol, copy, true);
      }
      if (copies_.outline.variables.count(name) != 0 && !use.is_call)
        changes.names[use.symbol] = label_of(use.symbol, "device", true);
    }
  }

  // In the members, 1b is the name.
  static std::string record(const char* section, const std::string& name,
                            const std::string& members) {
    return format(
        "\t.section .rodata\n1:\t.string %s\n\t.section %s,\"aw\"\n\t.balign 8\n\t.quad %s\n",
        literal_of(name).c_str(), section, members.c_str());
  }

  std::string kernel_record(const std::string& name, const Symbol& symbol) const {
    const auto copy_in = [&](const Assembly& assembly, const char* copy) {
      return assembly.symbols.count(name) != 0 ? label_of(name, copy, symbol.is_public) : "0";
    };
    const PtxasEntry* const entry = entry_for(copies_, name);
    const LoadWidths loads =
        entry != nullptr ? entry->shared_loads.value_or(LoadWidths{}) : LoadWidths{};
    return format("\t.section .rodata\n2:\t.string %s\n", literal_of(demangled(name)).c_str()) +
           record("cpu_nvcc_kernels", instance_name(name),
                  format("%s, %s, %s, 1b, 2b, %d, %ld, %d, %d, %d, %d, %d", name.c_str(),
                         copy_in(copies_.traced, "traced").c_str(),
                         copy_in(copies_.quick, "quick").c_str(),
                         entry != nullptr ? entry->registers : 0,
                         entry != nullptr ? entry->shared_bytes
                                          : static_shared_bytes(copies_.quick, name),
                         *symbol.kernel_bounds, copies_.capability, loads[0], loads[1], loads[2]));
  }

  const CompiledCopies& copies_;
  std::map<std::string, VariableSpace> variables_;  // that lie on the GPU, by symbol
  std::set<std::string> declared_on_gpu_;
};

std::string error_at_name(const Tokens& tokens, const std::string& symbol,
                          const std::string& words) {
  int i = 0;
  while (i < tokens.size() && tokens[i] != plain_name(symbol)) ++i;
  return format("%s:%d: error: %s\n", tokens.file(i).c_str(), tokens.line(i), words.c_str());
}

}  // namespace

std::string excess_memory(const CompiledCopies& copies) {
  const Tokens& tokens = copies.outline.tokens;
  for (const auto& [name, symbol] : copies.quick.symbols) {
    const long bytes = symbol.kernel_bounds ? static_shared_bytes(copies.quick, name) : 0;
    if (bytes <= static_cast<long>(MOST_STATIC_SHARED)) continue;
    return error_at_name(tokens, name,
                         format("%s has %.4g KB of static shared memory, and any card allows 48 "
                                "KB. Use smaller tiles, or extern __shared__ memory",
                                instance_name(name).c_str(), static_cast<double>(bytes) / 1024));
  }
  long constant_bytes = 0;
  const Joiner joiner(copies);
  for (const auto& [name, space] : joiner.variables()) {
    if (space == VariableSpace::constant) constant_bytes += copies.traced.symbols.at(name).bytes;
    if (constant_bytes > MOST_CONSTANT_BYTES)
      return error_at_name(tokens, name,
                           "the __constant__ variables take more than a card's 64 KB");
  }
  return "";
}

std::vector<std::string> joined_copies(const CompiledCopies& copies) {
  const Joiner joiner(copies);
  return {joiner.for_gpu(copies.traced, "traced"), joiner.for_gpu(copies.quick, "quick"),
          joiner.for_host()};
}

std::vector<std::string> runtime_link_flags() {
  std::vector<std::string> flags = {"-pthread", "-lrt"};
  // For runtime/host_clocks.cpp.
  for (const char* clock :
       {"clock", "clock_gettime", "gettimeofday", "_ZNSt6chrono3_V212steady_clock3nowEv",
        "_ZNSt6chrono3_V212system_clock3nowEv"}) {
    flags.push_back(std::string("-Wl,--wrap=") + clock);
  }
  return flags;
}

}  // namespace emulator::compiler
