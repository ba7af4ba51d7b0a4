#include "src/emulator/compiler/sides.h"

#include <algorithm>
#include <set>

#include "src/common/text.h"
#include "src/common/tokens.h"

namespace kernel_compiler {
namespace {

constexpr const char* LIBRARY_ON_HOST =
    "min max minmax clamp swap exchange fill fill_n copy copy_n accumulate inner_product gcd lcm";
constexpr const char* NEEDS_GLOBAL = " is launched, so it needs __global__";

enum class Side { host, kernel, device, both };

struct Function {
  std::string_view name;
  Side side;
  int start, parameters, body, end;
};

Side side_declared(const Tokens& tokens, int start, int name) {
  std::set<std::string_view> words;
  for (int i = start; i < name; ++i) words.insert(tokens[i]);
  if (words.count("__global__") != 0) return Side::kernel;
  if (words.count("__device__") == 0) return Side::host;
  return words.count("__host__") != 0 ? Side::both : Side::device;
}

// Past what may follow a function's parameters: "const noexcept -> T".
int after_qualifiers(const Tokens& tokens, int i) {
  while (is_one_of(std::string(tokens[i]), "const volatile noexcept override final &")) ++i;
  if (tokens[i] != "->") return i;
  for (; !contains(";{", tokens[i]); ++i) {
    if (tokens.opens(i)) i = tokens.partner(i);
  }
  return i;
}

bool can_name_function(const Tokens& tokens, int i) {
  return tokens.is_name(i) && !starts_with(tokens[i], "__") &&
         !is_one_of(std::string(tokens[i]), "alignas decltype sizeof noexcept static_assert");
}

// Each `name(...) {` and `name(...);` that is in no function's body.
std::vector<Function> functions_in(const Tokens& tokens) {
  std::vector<Function> functions;
  for (int i = 0, start = 0; i < tokens.size(); ++i) {
    if (contains(";{}", tokens[i])) start = i + 1;
    if (tokens[i] != "(") continue;
    const int name = i - 1;
    i = tokens.partner(i);
    const int body = after_qualifiers(tokens, i + 1);
    if (!contains(";{", tokens[body])) continue;
    i = tokens[body] == "{" ? tokens.partner(body) : body;
    functions.push_back({can_name_function(tokens, name) ? tokens[name] : "",
                         side_declared(tokens, start, name), start, name + 1, body, i});
    start = i + 1;
  }
  return functions;
}

// The names of those whose every declaration is for that side.
std::set<std::string_view> only_on(Side side, const std::vector<Function>& functions,
                                   const Tokens& tokens) {
  std::set<std::string_view> names;
  for (const Function& function : functions) {
    if (function.side == side && tokens[function.body] == "{") names.insert(function.name);
  }
  for (const Function& function : functions) {
    if (function.side != side) names.erase(function.name);
  }
  // CUDA has overloads of these on both sides.
  for (const char* name : {"min", "max", "abs", "ceil", "floor", "round"}) names.erase(name);
  return names;
}

// It could be a local variable, a type or a member.
bool is_used_otherwise(const Tokens& tokens, const Function& function, std::string_view name) {
  for (int i = function.start; i < function.end; ++i) {
    if (tokens[i] != name) continue;
    const bool called = tokens[i + 1] == "(" || tokens.three(i + 1, "<");
    if (!called || tokens.is_name(i - 1) || is_one_of(std::string(tokens[i - 1]), ". -> ::"))
      return true;
  }
  return false;
}

bool is_ever_kernel(std::string_view name, const std::vector<Function>& functions) {
  return std::any_of(functions.begin(), functions.end(), [&](const Function& function) {
    return function.name == name && function.side == Side::kernel;
  });
}

bool takes_a_reference(const Tokens& tokens, const Function& function) {
  for (int i = function.parameters; i < function.body; ++i) {
    if (tokens[i] == "&") return true;
  }
  return false;
}

bool is_library_call_for_host(const Tokens& tokens, int i) {
  return tokens[i] == "std" && tokens[i + 1] == "::" && tokens[i - 1] != "::" &&
         is_one_of(std::string(tokens[i + 2]), LIBRARY_ON_HOST) && tokens[i + 3] == "(";
}

// The local type puts the error off until a template is used, as nvcc does.
std::string error_that(const std::string& message) {
  return "[] { struct Here {}; static_assert(sizeof(Here) == 0, \"" + message + "\"); }";
}

class Enforcer {
 public:
  explicit Enforcer(const std::string& source)
      : tokens_(source),
        functions_(functions_in(tokens_)),
        on_host_(only_on(Side::host, functions_, tokens_)),
        kernels_(only_on(Side::kernel, functions_, tokens_)) {}

  std::string result(const std::string& launched) {
    for (const Function& function : functions_) {
      if (tokens_[function.body] != "{") continue;
      if (!launched.empty() && function.name == launched && !is_ever_kernel(launched, functions_))
        edit(function.body) += error_that(launched + NEEDS_GLOBAL) + ";";
      // Here it would refer to a copy, and so always work.
      if (function.side == Side::kernel && takes_a_reference(tokens_, function)) {
        edit(function.body) +=
            " ::emulator::lacks(\"reference parameters (on a card, one to a host variable is an "
            "illegal "
            "address: pass by value)\");";
      }
      for (int i = function.body; i < function.end; ++i) {
        const bool is_unevaluated = is_one_of(std::string(tokens_[i]), "decltype sizeof");
        if (is_unevaluated && tokens_[i + 1] == "(") i = tokens_.partner(i + 1);
        check_use(function, i);
      }
    }
    for (int i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i] == "__global__" || tokens_[i] == "__host__") replacements_[i] = "";
    }
    return tokens_.text_with(replacements_);
  }

 private:
  std::string& edit(int i) { return replacements_.try_emplace(i, tokens_[i]).first->second; }

  void refuse(int first, int last, const std::string& message) {
    if (last >= tokens_.size()) return;
    edit(first).insert(0, "(" + error_that(message) + ", ");
    edit(last) += ")";
  }

  void check_use(const Function& function, int i) {
    const bool on_gpu = function.side == Side::kernel || function.side == Side::device;
    if (on_gpu && is_library_call_for_host(tokens_, i)) {
      const std::string name(tokens_[i + 2]);
      const char* cure = is_one_of(name, "min max") ? "drop the std::" : "write it out";
      refuse(i, tokens_.partner(i + 3), "std::" + name + " runs only on the host: " + cure);
    }
    const bool is_host = on_host_.count(tokens_[i]) != 0;
    const bool is_called = tokens_[i + 1] == "(";
    const char* problem = nullptr;
    if (is_host && tokens_.three(i + 1, "<")) {
      problem = NEEDS_GLOBAL;
    } else if (is_called && kernels_.count(tokens_[i]) != 0) {
      problem = " is a kernel, so it needs <<<grid, block>>>";
    } else if (is_called && is_host && on_gpu) {
      problem = " is called on the GPU, so it needs __device__";
    }
    if (problem == nullptr || is_used_otherwise(tokens_, function, tokens_[i])) return;
    refuse(i, is_called ? tokens_.partner(i + 1) : i, std::string(tokens_[i]) + problem);
  }

  Tokens tokens_;
  std::vector<Function> functions_;
  std::set<std::string_view> on_host_, kernels_;
  std::map<int, std::string> replacements_;
};

}  // namespace

std::string enforce_sides(const std::string& source, const std::string& launched) {
  return Enforcer(source).result(launched);
}

}  // namespace kernel_compiler
