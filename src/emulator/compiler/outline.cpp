#include "src/emulator/compiler/outline.h"

#include <algorithm>

namespace emulator::compiler {
namespace {

// Words whose brackets hold no function's parameters.
constexpr const char* ATTRIBUTES =
    "__attribute__ __attribute alignas __declspec __launch_bounds__ __cluster_dims__ asm __asm__ "
    "noexcept throw";
constexpr const char* TYPE_OPERATORS = "decltype __typeof__ typeof sizeof static_assert requires";
constexpr const char* QUALIFIERS =
    "const volatile __restrict__ __restrict struct class enum union typename register static "
    "extern "
    "constexpr __shared__ __device__ __constant__ __managed__";
constexpr const char* BUILT_IN_TYPES =
    "void bool char short int long float double signed unsigned auto";

bool has_word(const Tokens& tokens, int first, int end, const char* words) {
  for (int i = first; i < end; ++i) {
    if (tokens.is(i, words)) return true;
  }
  return false;
}

Side side_declared(const Tokens& tokens, int first, int end) {
  if (has_word(tokens, first, end, "__global__")) return Side::kernel;
  if (!has_word(tokens, first, end, "__device__")) return Side::host;
  return has_word(tokens, first, end, "__host__") ? Side::both : Side::device;
}

// The > of a template's arguments or parameters. Without one, the < itself.
int end_of_angles(const Tokens& tokens, int open) {
  for (int i = open, depth = 0; !tokens.is(i, "; {") && !tokens.closes(i); ++i) {
    if (tokens.opens(i)) i = tokens.partner(i);
    if (tokens[i] == "<") ++depth;
    if (tokens[i] == ">" && --depth == 0) return i;
  }
  return open;
}

// What one declaration at the scope of a namespace or a class has shown of itself so far.
struct Declaration {
  int start;
  int name = -1, parameters = -1;  // of a function
  bool has_initializer = false, has_member_initializers = false;
};

class OutlineReader {
 public:
  explicit OutlineReader(Outline& outline) : outline_(outline), tokens_(outline.tokens) {}

  void read() {
    for (int start = 0; start < tokens_.size();) start = read_declaration(start) + 1;
  }

 private:
  // Gives its last token, or the brace that opens a namespace or a class.
  int read_declaration(int start) {
    Declaration declaration{start};
    for (int i = start;; ++i) {
      const bool is_function = declaration.parameters >= 0;
      if (tokens_[i] == ";") {
        is_function ? add_function(declaration, i) : add_variables(start, i);
        return i;
      }
      if (tokens_[i] == "}" || (tokens_[i] == ":" && tokens_.is(i - 1, "public protected private")))
        return i;
      if (tokens_[i] == "{" && !declaration.has_initializer) {
        const bool initializes = declaration.has_member_initializers && !tokens_.is(i - 1, ") } .");
        if (is_function && !initializes) return add_function(declaration, i), tokens_.partner(i);
        if (!is_function && opens_scope(start, i)) return i;
      }
      i = take(declaration, i);
    }
  }

  // Gives the last token of what starts at `i`.
  int take(Declaration& declaration, int i) const {
    const bool is_undecided = declaration.parameters < 0 && !declaration.has_initializer;
    if (tokens_[i] == "operator" && is_undecided) {
      declaration.name = i;
      for (i += 2; !tokens_.is(i, "( ;"); ++i) {
      }
      declaration.parameters = i;
      return tokens_[i] == ";" ? i - 1 : tokens_.partner(i);
    }
    if (tokens_[i] == "<" && tokens_.is_name(i - 1) && !declaration.has_initializer) {
      if (is_undecided) declaration.name = i - 1;
      return end_of_angles(tokens_, i);
    }
    if (tokens_[i] == "(" && is_undecided && opens_parameters(i)) {
      if (tokens_[i - 1] != ">") declaration.name = i - 1;
      declaration.parameters = i;
    }
    if (tokens_[i] == "=") declaration.has_initializer = true;
    if (tokens_[i] == ":" && declaration.parameters >= 0)
      declaration.has_member_initializers = true;
    return tokens_.opens(i) ? tokens_.partner(i) : i;
  }

  bool opens_parameters(int i) const {
    if (tokens_.is(i + 1, "* &")) return false;  // as in float (*pointer)(float)
    return tokens_[i - 1] == ">" || (tokens_.is_name(i - 1) && !tokens_.is(i - 1, ATTRIBUTES) &&
                                     !tokens_.is(i - 1, TYPE_OPERATORS));
  }

  bool opens_scope(int start, int brace) const {
    if (has_word(tokens_, start, brace, "enum __device__ __constant__ __managed__")) return false;
    return has_word(tokens_, start, brace, "namespace struct class union") ||
           tokens_[brace - 2] == "extern";
  }

  void add_function(const Declaration& declaration, int body) {
    const int name = declaration.name;
    const bool has_body = tokens_[body] == "{";
    outline_.functions.push_back(
        {(tokens_[name - 1] == "~" ? "~" : "") + std::string(tokens_[name]),
         side_declared(tokens_, declaration.start, declaration.parameters), declaration.start,
         declaration.parameters, body, tokens_.partner(body), has_body,
         has_word(tokens_, declaration.start, name, "constexpr consteval")});
    if (has_body) add_lambdas(body, tokens_.partner(body));
  }

  // Only those that say where they run, as [=] __device__ (int i) {...} does.
  void add_lambdas(int first, int end) {
    for (int i = first; i < end; ++i) {
      if (tokens_[i] != "]" || !tokens_.is(i + 1, "__device__ __host__")) continue;
      int body = i + 1;
      while (!tokens_.is(body, "{ ;")) body = tokens_.after(body);
      outline_.functions.push_back({"", side_declared(tokens_, i, body), i + 1, body, body,
                                    tokens_.partner(body), tokens_[body] == "{", false});
    }
  }

  void add_variables(int start, int end) {
    if (has_word(tokens_, start, end, "__shared__")) return;
    int qualifier = start;
    while (qualifier < end && !tokens_.is(qualifier, "__device__ __constant__ __managed__ ="))
      ++qualifier;
    if (qualifier == end || tokens_[qualifier] == "=") return add_lambdas(start, end);
    if (!has_word(tokens_, start, end, "extern")) outline_.variable_qualifiers.insert(qualifier);
    const VariableSpace space =
        has_word(tokens_, start, end, "__managed__")    ? VariableSpace::managed
        : has_word(tokens_, start, end, "__constant__") ? VariableSpace::constant
                                                        : VariableSpace::device;
    for (const Declarator& declarator : declarators_in(tokens_, start, end)) {
      if (declarator.name >= 0) outline_.variables[std::string(tokens_[declarator.name])] = space;
    }
  }

  Outline& outline_;
  const Tokens& tokens_;
};

// A definition may leave out the __device__ that its declaration has.
void inherit_sides(std::vector<Function>& functions) {
  std::map<std::string, int> undefined;
  for (const Function& function : functions) {
    if (function.side == Side::device || function.side == Side::both)
      undefined[function.name] += function.has_body ? -1 : 1;
  }
  for (Function& function : functions) {
    if (function.side == Side::host && function.has_body && undefined[function.name] > 0)
      function.side = Side::both;
  }
}

}  // namespace

std::vector<Declarator> declarators_in(const Tokens& tokens, int first, int end) {
  std::vector<Declarator> declarators{{-1, end}};
  for (int i = first; i < end; ++i) {
    Declarator& last = declarators.back();
    const bool is_call =
        tokens[i + 1] == "(" && (tokens.is(i, ATTRIBUTES) || tokens.is(i, TYPE_OPERATORS));
    if (tokens[i] == ",") {
      last.end = i;
      declarators.push_back({-1, end});
    } else if (last.has_initializer) {
      i = tokens.opens(i) ? tokens.partner(i) : i;
    } else if (is_call) {
      i = tokens.partner(i + 1);
    } else if (tokens[i] == "(" && tokens.is(i + 1, "* &")) {
      i = tokens.partner(i);
      last.name = tokens.is_name(i - 1) && !tokens.is(i - 1, QUALIFIERS)
                      ? i - 1
                      : declarators_in(tokens, tokens.partner(i) + 1, i)[0].name;
    } else if (tokens.opens(i)) {
      last.has_initializer =
          tokens[i] != "[" && last.name == i - 1 && !tokens.is(i - 2, "struct union");
      i = tokens.partner(i);
    } else if (tokens[i] == "<") {
      i = end_of_angles(tokens, i);
      last.name = -1;
    } else if (tokens[i] == "=") {
      last.has_initializer = true;
    } else if (!tokens.is(i, QUALIFIERS)) {
      last.name = tokens.is_name(i) && !tokens.is(i, BUILT_IN_TYPES) ? i : -1;
    }
  }
  return declarators;
}

int start_of_statement(const Tokens& tokens, int i) {
  while (!tokens.is(i - 1, "; { } :"))
    i = tokens.is(i - 1, ") ]") ? std::min(tokens.partner(i - 1), i - 1) : i - 1;
  return i;
}

int end_of_statement(const Tokens& tokens, int i) {
  while (tokens[i] != ";" && !tokens.closes(i)) i = tokens.after(i);
  return i;
}

Outline::Outline(std::string_view preprocessed) : tokens(preprocessed) {
  OutlineReader(*this).read();
  inherit_sides(functions);
}

const Function* Outline::function_around(int i) const {
  const auto found =
      std::find_if(functions.rbegin(), functions.rend(),
                   [&](const Function& function) { return function.body < i && i < function.end; });
  return found != functions.rend() ? &*found : nullptr;
}

std::set<std::string> Outline::names_only_on(Side side) const {
  std::set<std::string> names;
  for (const Function& function : functions) {
    if (function.side == side && function.has_body) names.insert(function.name);
  }
  for (const Function& function : functions) {
    if (function.side != side) names.erase(function.name);
  }
  return names;
}

}  // namespace emulator::compiler
