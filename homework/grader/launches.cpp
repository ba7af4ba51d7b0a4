#include "homework/grader/launches.h"

#include <algorithm>

#include "src/common/tokens.h"

namespace homework {
namespace {

int start_of_template_arguments(const Tokens& tokens, int i) {
  for (int depth = 0; tokens[i] != ";"; --i) {
    if (tokens.closes(i)) i = tokens.partner(i);
    if (tokens[i] == ">") ++depth;
    if (tokens[i] == "<" && --depth == 0) break;
  }
  return i;
}

// The first token of what is launched, such as ns::kernel<T, 16>, table[i] or (*pointer).
int start_of_kernel(const Tokens& tokens, int last) {
  for (int i = last;;) {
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
      if (tokens[i - 1] != "::" && tokens[i - 1] != "." && tokens[i - 1] != "->") return i;
      if (tokens[i - 1] == "::" && !tokens.is_name(i - 2) && tokens[i - 2] != ">") return i - 1;
      i -= 2;
    }
  }
}

int end_of_configuration(const Tokens& tokens, int i) {
  for (; tokens[i] != ";" && !tokens.closes(i); ++i) {
    if (tokens.three(i, ">") && tokens[i + 3] == "(") return i;
    if (tokens.opens(i)) i = tokens.partner(i);
  }
  return -1;
}

}  // namespace

std::string rewrite_launches(const std::string& source) {
  const Tokens tokens(source);
  std::map<int, std::string> replacements;
  for (int open = 0; open < tokens.size(); ++open) {
    if (!tokens.three(open, "<") || tokens[open - 1] == "operator") continue;
    const int kernel = start_of_kernel(tokens, open - 1);
    const int close = end_of_configuration(tokens, open + 3);
    if (kernel < 0 || close < 0) continue;

    replacements[kernel] =
        " ::cuda_emulation::launcher(::cuda_emulation::here(), [=](auto... launched_with) { " +
        std::string(tokens[kernel]);
    replacements[open] = "(launched_with...); },";
    replacements[close] = ")";
    for (const int i : {open + 1, open + 2, close + 1, close + 2}) replacements[i] = "";
    // NULL would reach the kernel as a long.
    for (int i = std::min(tokens.partner(close + 3), tokens.size() - 1); i > close; --i) {
      if (tokens[i] == "__null") replacements[i] = "nullptr";
    }
  }

  return tokens.text_with(replacements);
}

}  // namespace homework
