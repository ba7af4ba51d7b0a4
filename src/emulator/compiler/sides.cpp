#include "src/emulator/compiler/sides.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/source_lines.h"

namespace emulator::compiler {
namespace {

constexpr const char* NEEDS_GLOBAL = " is launched, so it needs __global__";

// What a kernel may call of the C and C++ libraries. Those of <cmath> may end in f too.
constexpr const char* MATH =
    "abs labs llabs fabs fmod remainder remquo fma fmax fmin fdim nan exp exp2 exp10 expm1 log "
    "log2 log10 log1p logb ilogb pow sqrt "
    "cbrt hypot sin cos tan sincos asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc "
    "tgamma lgamma ceil floor trunc "
    "round lround llround nearbyint rint lrint llrint frexp ldexp modf scalbn scalbln nextafter "
    "copysign j0 j1 jn y0 y1 yn "
    "fpclassify isfinite isinf isnan isnormal signbit rsqrt sinpi cospi";
constexpr const char* LIBRARY =
    "printf memcpy memset memmove malloc free clock operator move forward";

// It could be a local variable, a type or a member.
bool is_used_otherwise(const Tokens& tokens, const Function& function, std::string_view name) {
  for (int i = function.start; i < function.end; ++i) {
    if (tokens[i] != name) continue;
    const bool is_called = tokens[i + 1] == "(" || tokens.three(i + 1, "<");
    if (!is_called || tokens.is_name(i - 1) || tokens.is(i - 1, ". -> ::")) return true;
  }
  return false;
}

std::size_t count_in_brackets(const Tokens& tokens, int opening) {
  return declarators_in(tokens, opening + 1, tokens.partner(opening)).size();
}

// With another number of arguments, it is a library's function of the same name.
bool calls_kernel(const Outline& outline, int name) {
  return std::any_of(outline.functions.begin(), outline.functions.end(),
                     [&](const Function& function) {
                       return function.name == outline.tokens[name] &&
                              count_in_brackets(outline.tokens, function.parameters) ==
                                  count_in_brackets(outline.tokens, name + 1);
                     }) &&
         !is_one_of(std::string(outline.tokens[name]),
                    "fill copy transform reduce sort reverse count find swap min max");
}

// The local type puts the error off until a template is used, as nvcc does.
std::string error_that(const std::string& message) {
  return "[] { struct Here {}; static_assert(sizeof(Here) == 0, \"" + message + "\"); }";
}

bool is_in_library(const std::string& symbol) {
  const std::string name = plain_name(symbol);
  const bool is_math = is_one_of(name, MATH) ||
                       (ends_with(name, "f") && is_one_of(name.substr(0, name.size() - 1), MATH));
  return is_math || is_one_of(name, LIBRARY) ||
         starts_with(qualified_name(symbol), "std::initializer_list");
}

bool is_emulators(const std::string& symbol) {
  return starts_with(symbol, "_") && !starts_with(symbol, "_Z")
             ? symbol != "__cxa_throw"
             : starts_with(symbol, "cuda") || starts_with(symbol, "cpu_nvcc") ||
                   contains(symbol, "N8emulator") || contains(symbol, "N8emulated");
}

class SideChecker {
 public:
  SideChecker(const Outline& outline, const Assembly& traced, bool relaxes_constexpr)
      : outline_(outline),
        traced_(traced),
        on_host_(outline.names_only_on(Side::host)),
        relaxes_constexpr_(relaxes_constexpr) {
    for (const Function& function : outline.functions) {
      if (function.runs_on_gpu()) on_gpu_.insert(function.name);
      if (function.is_constexpr && relaxes_constexpr) on_host_.erase(function.name);
    }
  }

  // Empty if there is none.
  std::string objection_to(const Reference& use) const {
    // What is declared inside a function has that function's name.
    if (is_emulators(use.symbol) || starts_with(use.symbol, "_ZZ") ||
        starts_with(use.symbol, "_ZT") || starts_with(use.symbol, "_ZGV"))
      return "";
    const auto defined = traced_.symbols.find(use.symbol);
    const bool is_defined = defined != traced_.symbols.end();
    const std::string name = plain_name(use.symbol), whole_name = qualified_name(use.symbol);
    if (is_defined && !defined->second.is_function) {
      const bool is_scalar_constant = !defined->second.is_writable && defined->second.bytes <= 8;
      if (is_scalar_constant || outline_.variables.count(name) != 0 || contains(use.symbol, "."))
        return "";
      return name +
             " is a variable of the host's, so a kernel cannot use it: pass it as an argument, or "
             "make it __constant__";
    }
    if (starts_with(whole_name, "std::")) {
      if (!use.is_call || is_in_library(use.symbol) || (relaxes_constexpr_ && is_defined))
        return "";
      return whole_name + " runs only on the host" +
             (is_one_of(name, "min max") ? ": drop the std::" : "");
    }
    if (on_host_.count(name) != 0 && name != "operator")
      return name + " is called on the GPU, so it needs __device__";
    if (is_defined || !use.is_call || on_gpu_.count(name) != 0 || is_in_library(use.symbol))
      return "";
    return use.symbol == "__cxa_throw" ? "a kernel cannot throw" : name + " runs only on the host";
  }

 private:
  const Outline& outline_;
  const Assembly& traced_;
  std::set<std::string> on_host_, on_gpu_;
  bool relaxes_constexpr_;
};

// One error for each place, in the order of the lines.
using Errors = std::map<std::pair<std::string, int>, std::string>;

std::string text_of(const Errors& errors) {
  std::string text;
  for (const auto& [place, words] : errors)
    text += format("%s:%d: error: %s\n", place.first.c_str(), place.second, words.c_str());
  return text;
}

}  // namespace

void refuse_wrong_launches(const Outline& outline, const std::vector<std::string>& launched,
                           Edits& edits) {
  const Tokens& tokens = outline.tokens;
  const std::set<std::string> on_host = outline.names_only_on(Side::host),
                              on_device = outline.names_only_on(Side::device);
  const std::set<std::string> kernels = outline.names_only_on(Side::kernel);
  const auto is_no_kernel = [&](const std::string& name) {
    return on_host.count(name) + on_device.count(name) != 0;
  };
  for (const Function& function : outline.functions) {
    if (!function.has_body || function.name.empty()) continue;
    for (const std::string& name : launched) {
      if (function.name == name && is_no_kernel(name))
        edits.after(function.body, error_that(name + NEEDS_GLOBAL) + ";");
    }
    for (int i = function.body; i < function.end; ++i) {
      if (tokens.is(i, "decltype sizeof") && tokens[i + 1] == "(") i = tokens.partner(i + 1);
      const std::string name(tokens[i]);
      const bool lacks_global = tokens.three(i + 1, "<") && is_no_kernel(name);
      const bool lacks_launch =
          tokens[i + 1] == "(" && kernels.count(name) != 0 && calls_kernel(outline, i);
      if ((!lacks_global && !lacks_launch) || is_used_otherwise(tokens, function, name)) continue;
      edits.wrap(
          i, i,
          "(" +
              error_that(name + (lacks_global ? NEEDS_GLOBAL
                                              : " is a kernel, so it needs <<<grid, block>>>")) +
              ", ",
          ")");
    }
  }
}

std::string host_uses_on_gpu(const Outline& outline, const Assembly& traced,
                             bool relaxes_constexpr) {
  const SideChecker checker(outline, traced, relaxes_constexpr);
  Errors errors;
  for (const std::string& symbol : traced.reachable_from_kernels()) {
    for (const Reference& use : traced.symbols.at(symbol).references) {
      if (use.file.empty() || !is_authors_file(use.file)) continue;
      if (const std::string objection = checker.objection_to(use); !objection.empty())
        errors.try_emplace({use.file, use.line}, objection);
    }
  }
  return text_of(errors);
}

std::string gpu_uses_on_host(const Assembly& host) {
  Errors errors;
  for (const auto& [name, symbol] : host.symbols) {
    for (const Reference& use : symbol.references) {
      if (!starts_with(use.symbol, "cpu_nvcc_") ||
          (!ends_with(use.symbol, "_index") && !ends_with(use.symbol, "_dim")))
        continue;
      errors[{use.file, use.line}] =
          "host code reads threadIdx, blockIdx, blockDim or gridDim, which only a kernel has";
    }
  }
  return text_of(errors);
}

}  // namespace emulator::compiler
