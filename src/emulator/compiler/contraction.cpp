// Finds the products that a card would fuse with an addition (contraction.h). It takes only plain
// sums of products, which is where nearly all of them are.

#include <cctype>

#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {
namespace {

struct Term {
  int first, end;
  int times = -1;  // its last operator, if that is a *
};

bool ends_operand(const Tokens& tokens, int i) {
  return tokens.is_name(i) || tokens.is(i, ") ]") ||
         std::isdigit(static_cast<unsigned char>(tokens[i][0])) != 0;
}

// None if the expression has any operator but + - * and /.
std::vector<Term> terms_in(const Tokens& tokens, int first, int end) {
  std::vector<Term> terms{{first, end}};
  for (int i = first; i < end; i = tokens.after(i)) {
    if (tokens.spells(i, "++") || tokens.spells(i, "--") || tokens[i] == "new") return {};
    if (!ends_operand(tokens, i) && !tokens.is(i, "( [ . -> :: + - * /")) return {};
    if (i == first || !ends_operand(tokens, i - 1)) continue;
    if (tokens.is(i, "* /")) terms.back().times = tokens[i] == "*" ? i : -1;
    if (!tokens.is(i, "+ -")) continue;
    terms.back().end = i;
    terms.push_back({i + 1, end});
  }
  return terms;
}

void fuse(const Term& term, Edits& edits) {
  edits.wrap(term.first, term.end - 1, " ::emulator::product(", ")");
  edits.replace(term.times, ",");
}

bool may_hold_floats(const Tokens& tokens, int first, int sign) {
  for (int i = first; i < sign; ++i) {
    if (tokens.is(i, "int unsigned long size_t constexpr static using enum __shared__ for"))
      return false;
  }
  return true;
}

}  // namespace

void contract_products(const Tokens& tokens, const Function& function, Edits& edits) {
  for (int sign = function.body; sign < function.end; ++sign) {
    const bool adds = tokens.spells(sign - 1, "+=") || tokens.spells(sign - 1, "-=");
    const bool assigns =
        tokens[sign] == "=" && ends_operand(tokens, sign - 1) && tokens[sign + 1] != "=";
    if (!adds && !assigns && tokens[sign] != "return") continue;
    int first = sign;
    while (!tokens.is(first - 1, "; { } ) ( else"))
      first = tokens[first - 1] == "]" ? std::min(tokens.partner(first - 1), first - 1) : first - 1;
    const int end = end_of_statement(tokens, sign);
    if (tokens[end] != ";" || tokens[first - 1] == "(" || !may_hold_floats(tokens, first, sign))
      continue;

    const std::vector<Term> terms = terms_in(tokens, sign + 1, end);
    if (terms.size() == 1 && adds && terms[0].times >= 0) {
      fuse(terms[0], edits);
      // A variable whose address is taken would be slow to trace.
      if (first != sign - 2 || tokens[first - 1] == "*") continue;
      edits.replace(sign - 1, "= " + tokens.spelled(first, sign));
      edits.replace(sign, "");
    }
    // Of a * b + c * d, only the first is fused.
    for (std::size_t i = 0; terms.size() > 1 && i < terms.size(); ++i) {
      if (terms[i].times >= 0 && (i != 1 || terms[0].times < 0)) fuse(terms[i], edits);
    }
  }
}

}  // namespace emulator::compiler
