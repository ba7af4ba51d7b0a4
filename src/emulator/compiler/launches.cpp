// kernel<<<...>>>(...), and the host's copy of a kernel.

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {
namespace {

int start_of_template_arguments(const Tokens& tokens, int i) {
  for (int depth = 0; tokens[i] != ";"; --i) {
    if (tokens.closes(i)) i = std::min(tokens.partner(i), i);
    if (tokens[i] == ">") ++depth;
    if (tokens[i] == "<" && --depth == 0) break;
  }
  return i;
}

// The first token of what is launched, such as ns::kernel<T, 16>, table[i] or (*pointer); or -1.
int start_of_kernel(const Tokens& tokens, int last) {
  for (int i = last;;) {
    if (tokens.closes(i) && tokens.partner(i) > i) return -1;
    if (tokens[i] == ">") {
      i = start_of_template_arguments(tokens, i) - 1;
    } else if (tokens[i] == "]") {
      i = tokens.partner(i) - 1;
    } else if (tokens[i] == ")") {
      i = tokens.partner(i);
      if (!tokens.is_name(i - 1) && tokens[i - 1] != ">") return i;
      --i;
    } else if (!tokens.is_name(i)) {
      return -1;
    } else {
      if (tokens[i - 1] == "template") --i;
      if (!tokens.is(i - 1, ":: . ->")) return i;
      if (tokens[i - 1] == "::" && !tokens.is_name(i - 2) && tokens[i - 2] != ">") return i - 1;
      i -= 2;
    }
  }
}

int end_of_configuration(const Tokens& tokens, int i) {
  for (; tokens[i] != ";" && !tokens.closes(i); i = tokens.after(i)) {
    if (tokens.three(i, ">") && tokens[i + 3] == "(") return i;
  }
  return -1;
}

// In `const Matrix` and `std::size_t`, the last word is still the type.
bool names_a_parameter(const Tokens& tokens, int first, int name) {
  if (name < 0 || tokens[name - 1] == "::") return false;
  while (first < name && tokens.is(first, "const volatile struct class enum union typename"))
    ++first;
  return first < name;
}

}  // namespace

// A launch that is malformed is left for the compiler to refuse.
void rewrite_launches(const Tokens& tokens, Edits& edits) {
  for (int open = 0; open < tokens.size(); ++open) {
    if (!tokens.three(open, "<") || tokens[open - 1] == "operator") continue;
    const int kernel = start_of_kernel(tokens, open - 1);
    const int close = end_of_configuration(tokens, open + 3);
    if (kernel < 0 || close < 0) continue;
    edits.erase(open, close + 2);
    edits.wrap(kernel, tokens.partner(close + 3),
               "((void)::emulator::Configuration(" + tokens.spelled(open + 3, close) + "), ", ")");
  }
}

std::string launch_stub(const Tokens& tokens, const Function& kernel, Edits& edits) {
  std::vector<std::string> types, values;
  int first = kernel.parameters + 1;
  for (const Declarator& parameter :
       declarators_in(tokens, first, tokens.partner(kernel.parameters))) {
    if (tokens.spelled(first, parameter.end) == "void" || first == parameter.end) break;
    std::string name = format("cpu_nvcc_unnamed_%zu", values.size());
    int place = parameter.name;
    if (names_a_parameter(tokens, first, place)) {
      name = tokens[place];
    } else {
      for (place = first; place < parameter.end && !tokens.is(place, "[ ="); ++place) {
      }
      edits.before(place, " " + name + " ");
    }
    const char* const dots = tokens.three(place - 3, ".") ? "..." : "";
    types.push_back("::emulator::Parameter<decltype(" + name + ")>" + dots);
    values.push_back(name + dots);
    first = parameter.end + 1;
  }
  return " ::emulator::Arguments<" + joined(types, ", ") + ">::queue(" + joined(values, ", ") +
         ");";
}

}  // namespace emulator::compiler
