// The functions and the GPU's variables in a preprocessed CUDA source, found without compiling it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "src/common/tokens.h"
#include "src/emulator/program_tables.h"

namespace emulator::compiler {

enum class Side { host, kernel, device, both };

// Its places are those of tokens.
struct Function {
  std::string name;  // empty for a lambda
  Side side;
  int start, parameters, body, end;  // `body` is the opening brace, or the semicolon
  bool has_body, is_constexpr;

  bool runs_on_gpu() const { return side != Side::host; }
};

// One of the things that a declaration declares.
struct Declarator {
  int name = -1;  // its token, if it has one
  int end;        // the comma after it, or the declaration's end
  bool has_initializer = false;
};

// For the tokens from `first` up to `end`: a declaration, or a function's parameters.
std::vector<Declarator> declarators_in(const Tokens& tokens, int first, int end);

// The first token of the statement that holds this one, and the semicolon that ends it.
int start_of_statement(const Tokens& tokens, int i);
int end_of_statement(const Tokens& tokens, int i);

struct Outline {
  // The text must outlive it.
  explicit Outline(std::string_view preprocessed);

  // The innermost whose body holds this token; or null.
  const Function* function_around(int i) const;

  // The names that are defined, and whose every declaration is for that side.
  std::set<std::string> names_only_on(Side side) const;

  Tokens tokens;
  std::vector<Function> functions;                 // in the order of their starts
  std::map<std::string, VariableSpace> variables;  // __device__, __constant__ and __managed__
  std::set<int> variable_qualifiers;               // one token for each definition of those
};

}  // namespace emulator::compiler
