#include "src/emulator/compiler/assembly.h"

#include <cxxabi.h>

#include <cctype>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <utility>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"
#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {
namespace {

constexpr std::size_t NONE = std::string_view::npos;

// A label, or an instruction or a directive with its operands.
struct Line {
  explicit Line(std::string_view text) : text(text) {
    const std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    const std::size_t end = std::min(text.find_first_of(" \t", start), text.size());
    word = text.substr(start, end - start);
    operands = text.substr(std::min(end + 1, text.size()));
    is_label = start == 0 && ends_with(word, ":");
    if (is_label) word.remove_suffix(1);
  }

  bool changes_section() const {
    return word == ".section" || word == ".text" || word == ".data" || word == ".bss";
  }
  bool may_name_symbols() const {
    for (const char* other : {".loc", ".file", ".string", ".asci", ".cfi", ".ident", "#", "/"}) {
      if (starts_with(word, other) && word != ".local") return false;
    }
    return true;
  }
  std::string operand(std::size_t index) const {
    const std::vector<std::string> parts = words_of(std::string(operands), ", ");
    return index < parts.size() ? parts[index] : "";
  }
  // The name before ",comdat"; or empty.
  std::string_view group() const {
    if (word != ".section" || !ends_with(operands, ",comdat")) return "";
    const std::string_view rest = operands.substr(0, operands.rfind(','));
    return rest.substr(rest.rfind(',') + 1);
  }

  std::string_view text, word, operands;
  bool is_label;
};

void for_each_line(std::string_view text, const std::function<void(const Line&)>& action) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    action(Line(text.substr(start, end - start)));
  }
}

bool is_in_name(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '.' || byte > 127;
}

// Those after % are registers, and those after @ say how a symbol is used.
template <typename Action>
void for_each_name(std::string_view operands, Action action) {
  for (std::size_t start = 0, end = 0; start < operands.size(); start = end + 1) {
    for (end = start; end < operands.size() && is_in_name(operands[end]);) ++end;
    const bool is_marked = start > 0 && (operands[start - 1] == '%' || operands[start - 1] == '@');
    if (end > start && !is_marked && operands[start] > '9')
      action(operands.substr(start, end - start));
  }
}

class AssemblyReader {
 public:
  explicit AssemblyReader(Assembly& assembly) : assembly_(assembly) {}

  void read(const Line& line) {
    if (line.is_label) return begin_symbol(std::string(line.word));
    if (line.changes_section()) return begin_section(line);
    if (line.word == ".file") return add_file(line);
    if (line.word == ".loc") {
      char* rest = nullptr;
      file_ = &files_[std::strtol(line.operands.data(), &rest, 10)];
      line_ = std::atoi(rest);
    } else if (line.word == ".globl" || line.word == ".global" || line.word == ".weak") {
      declared_[line.operand(0)].is_public = true;
    } else if (line.word == ".type") {
      declared_[line.operand(0)].is_function = contains(line.operand(1), "function");
    } else if (line.word == ".size") {
      declared_[line.operand(0)].bytes = std::atol(line.operand(1).c_str());
      if (starts_with(line.operand(1), ".-")) current_ = nullptr;
    } else if (line.word == ".set" && !starts_with(line.operands, ".")) {
      Symbol& alias = assembly_.symbols[line.operand(0)] = declared_[line.operand(0)];
      alias.is_function = true;
      alias.references.push_back({line.operand(1), false, "", 0});
    } else if (current_ != nullptr) {
      read_content(line);
    }
  }

 private:
  void begin_symbol(const std::string& name) {
    const auto found = declared_.find(name);
    if (found == declared_.end()) return;
    current_ = &(assembly_.symbols[name] = found->second);
    current_->is_thread_local = starts_with(section_, ".tbss") || starts_with(section_, ".tdata");
    current_->is_writable =
        starts_with(section_, ".bss") ||
        (starts_with(section_, ".data") && !starts_with(section_, ".data.rel.ro"));
  }

  void begin_section(const Line& line) {
    section_ = line.word == ".section" ? line.operands : line.word;
    if (!line.group().empty()) assembly_.groups.emplace(line.group());
    if (current_ != nullptr && !current_->is_function) current_ = nullptr;
  }

  // .file 2 "name", where a folder may come before the name.
  void add_file(const Line& line) {
    const Tokens tokens(line.operands);
    if (tokens.size() > 1)
      files_[std::atoi(line.operands.data())] = text_of_literal(tokens[tokens.size() - 1]);
  }

  void read_content(const Line& line) {
    if (const std::size_t mark = line.text.find(KERNEL_MARK); mark != NONE) {
      current_->kernel_bounds = std::atoi(line.text.data() + mark + std::strlen(KERNEL_MARK));
    }
    if (!line.may_name_symbols()) return;
    const bool is_placed = current_->is_function && file_ != nullptr;
    for_each_name(line.operands, [&](std::string_view name) {
      current_->references.push_back({std::string(name), line.word == "call" || line.word == "bl",
                                      is_placed ? *file_ : "", line_});
    });
  }

  Assembly& assembly_;
  std::map<std::string, Symbol> declared_;
  Symbol* current_ = nullptr;
  std::string_view section_;
  std::map<long, std::string> files_;
  const std::string* file_ = nullptr;
  int line_ = 0;
};

std::string with_names(const Line& line, const std::map<std::string, std::string>& names) {
  std::string result;
  const char* copied = line.text.data();
  const auto rename = [&](std::string_view name) {
    const auto found = names.find(std::string(name));
    if (found == names.end()) return;
    result.append(copied, name.data()).append(found->second);
    copied = name.data() + name.size();
  };
  if (line.is_label || line.word == ".section") {
    rename(line.is_label ? line.word : line.group());
  } else if (line.may_name_symbols()) {
    for_each_name(line.operands, rename);
  }
  return result.append(copied, line.text.data() + line.text.size());
}

// Without what lies in angle brackets, if `drops_arguments`, and without the result and parameters.
std::string name_in(const std::string& declaration, bool drops_arguments) {
  std::string name;
  int depth = 0;
  for (const char c : replaced(declaration, "(anonymous namespace)::", "")) {
    if (depth == 0 && (c == '(' || c == '[' || ends_with(name, "operator"))) break;
    depth += c == '<' ? 1 : 0;
    if (depth == 0 || !drops_arguments) name += c;
    if (depth == 0 && c == ' ') name.clear();
    depth -= c == '>' ? 1 : 0;
  }
  return name;
}

}  // namespace

Assembly::Assembly(std::string text) : text_(std::move(text)) {
  AssemblyReader reader(*this);
  for_each_line(text_, [&](const Line& line) { reader.read(line); });
}

std::set<std::string> Assembly::reachable_from(const std::string& symbol) const {
  std::set<std::string> reached;
  for (std::vector<std::string> waiting{symbol}; !waiting.empty();) {
    const auto found = symbols.find(waiting.back());
    waiting.pop_back();
    if (found == symbols.end() || !reached.insert(found->first).second) continue;
    for (const Reference& reference : found->second.references) waiting.push_back(reference.symbol);
  }
  return reached;
}

std::set<std::string> Assembly::reachable_from_kernels() const {
  std::set<std::string> reached;
  for (const auto& [name, symbol] : symbols) {
    if (symbol.kernel_bounds) reached.merge(reachable_from(name));
  }
  return reached;
}

std::string Assembly::relabelled(const Relabelling& changes) const {
  std::string result, guard;
  for_each_line(text_, [&](const Line& line) {
    if (line.changes_section()) result += std::exchange(guard, "");
    if (const auto found =
            line.is_label ? changes.guarded.find(std::string(line.word)) : changes.guarded.end();
        found != changes.guarded.end()) {
      guard = format("\t.zero %d\n\t.balign %d\n", GUARD_AROUND_VARIABLE, found->second);
      result += guard;
    }
    const bool lists_constructors =
        line.word == ".section" && !starts_with(line.operands, ".init_array.00101") &&
        (starts_with(line.operands, ".init_array") || starts_with(line.operands, ".fini_array"));
    result += changes.drops_constructors && lists_constructors ? "\t.section .data.never_run,\"aw\""
                                                               : with_names(line, changes.names);
    result += '\n';
  });
  return result;
}

std::string demangled(const std::string& symbol) {
  if (!starts_with(symbol, "_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? replaced(text.get(), "emulated::", "") : symbol;
}

std::string instance_name(const std::string& symbol) { return name_in(demangled(symbol), false); }
std::string qualified_name(const std::string& symbol) { return name_in(demangled(symbol), true); }

std::string plain_name(const std::string& symbol) {
  const std::string name = qualified_name(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace emulator::compiler
