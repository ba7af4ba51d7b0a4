#include "homework/grader/sides.h"

#include <set>

#include "homework/grader/tokens.h"
#include "src/common/text.h"

namespace homework {
namespace {

enum class Side { host, kernel, device, both };

struct Function {
  std::string_view name;
  Side side;
  int start, body, end;
};

Side side_declared(const Tokens& tokens, int start, int name) {
  std::set<std::string_view> words;
  for (int i = start; i < name; ++i) words.insert(tokens[i]);
  if (words.count("__global__") != 0) return Side::kernel;
  if (words.count("__device__") != 0)
    return words.count("__host__") != 0 ? Side::both : Side::device;
  return words.count("constexpr") != 0 ? Side::both : Side::host;
}

// Each `name(...) {` and `name(...);` that is in no function's body.
std::vector<Function> functions_in(const Tokens& tokens) {
  std::vector<Function> functions;
  for (int i = 0, start = 0; i < tokens.size(); ++i) {
    if (contains(";{}", tokens[i])) start = i + 1;
    if (tokens[i] != "(") continue;
    const int name = i - 1;
    i = tokens.partner(i);
    const int body = i + (tokens[i + 1] == "const" ? 2 : 1);
    if (!contains(";{", tokens[body])) continue;
    i = tokens[body] == "{" ? tokens.partner(body) : body;
    functions.push_back({tokens[name], side_declared(tokens, start, name), start, body, i});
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

bool takes_a_reference(const Tokens& tokens, const Function& function) {
  for (int i = tokens.partner(function.body - 1); i < function.body; ++i) {
    if (tokens[i] == "&") return true;
  }
  return false;
}

}  // namespace

std::string enforce_sides(const std::string& source) {
  const Tokens tokens(source);
  const std::vector<Function> functions = functions_in(tokens);
  const auto on_host = only_on(Side::host, functions, tokens);
  const auto kernels = only_on(Side::kernel, functions, tokens);

  std::map<int, std::string> replacements;
  for (const Function& function : functions) {
    const bool on_gpu = function.side == Side::kernel || function.side == Side::device;
    // Here it would refer to a copy, and so always work.
    if (function.side == Side::kernel && tokens[function.body] == "{" &&
        takes_a_reference(tokens, function)) {
      replacements[function.body] =
          "{ ::cpu::lacks(\"reference parameters (on a card, one to a host variable is an illegal "
          "address: pass by value)\");";
    }
    for (int i = function.body; i < function.end; ++i) {
      const char* problem = nullptr;
      if (tokens.three(i + 1, "<") && on_host.count(tokens[i]) != 0) {
        problem = "is launched, so it needs __global__";
      } else if (tokens[i + 1] == "(" && kernels.count(tokens[i]) != 0) {
        problem = "is a kernel, so it needs <<<grid, block>>>";
      } else if (tokens[i + 1] == "(" && on_gpu && on_host.count(tokens[i]) != 0) {
        problem = "is called on the GPU, so it needs __device__";
      }
      if (problem == nullptr || is_used_otherwise(tokens, function, tokens[i])) continue;
      const std::string name(tokens[i]);
      replacements[i] =
          "([] { static_assert(false, \"" + name + " " + problem + "\"); }, " + name + ")";
    }
  }
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "__global__" || tokens[i] == "__host__") replacements[i] = "";
  }
  return tokens.text_with(replacements);
}

}  // namespace homework
