// Plants the calls of locals.h: for a sum that is never cleared, and for arrays that need
// registers.

#include "src/common/format.h"
#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {
namespace {

constexpr const char* NOT_IN_A_LOCALS_TYPE =
    "goto delete new throw using typedef namespace static extern const struct class union enum "
    "case __shared__";

bool is_a_type(const Tokens& tokens, int first, int end) {
  int angles = 0;
  for (int i = first; i < end; i = tokens.after(i)) {
    angles += tokens[i] == "<" ? 1 : tokens[i] == ">" ? -1 : 0;
    const bool is_attribute = tokens[i] == "(" && tokens.is(i - 1, "__attribute__ alignas");
    const bool fits = (tokens.is_name(i) && !tokens.is(i, NOT_IN_A_LOCALS_TYPE)) ||
                      tokens.is(i, ":: * >") || is_attribute;
    if (angles == 0 && !fits) return false;
  }
  return first < end && tokens.is_name(first) && angles == 0 && !tokens.is(end - 1, "::");
}

int next_mention(const Tokens& tokens, int name, int from, int end) {
  while (from < end && (tokens[from] != tokens[name] || tokens.is(from - 1, ". -> ::"))) ++from;
  return from;
}

// The token after sum, or after sums[i][j].x.
int end_of_element(const Tokens& tokens, int name) {
  int i = name + 1;
  while (tokens[i] == "[" || (tokens[i] == "." && tokens[i + 2] != "("))
    i = tokens[i] == "[" ? tokens.partner(i) + 1 : i + 2;
  return i;
}

// Where the variable's first mention reads its old value, as in sum += x and sum = sum + x; or -1.
int first_update(const Tokens& tokens, int name, int from, int scope_end) {
  const int mention = next_mention(tokens, name, from, scope_end);
  if (mention == scope_end || tokens.is_name(mention - 1) || tokens.is(mention - 1, "* &"))
    return -1;
  const int sign = end_of_element(tokens, mention);
  for (const char* update : {"+=", "-=", "*=", "|=", "&=", "^=", "++"}) {
    if (tokens.spells(sign, update)) return mention;
  }
  if (tokens[sign] != "=" || tokens.spells(sign, "==")) return -1;
  const int end = end_of_statement(tokens, sign);
  const int again = next_mention(tokens, name, sign, end);
  return again < end && tokens[again - 1] != "&" ? again : -1;
}

void watch_declaration(const Tokens& tokens, int first, int scope_end, Edits& edits) {
  const int end = end_of_statement(tokens, first);
  const std::vector<Declarator> declarators = declarators_in(tokens, first, end);
  if (tokens[end] != ";" || !is_a_type(tokens, first, declarators.front().name)) return;
  for (const Declarator& declarator : declarators) {
    if (declarator.name < 0 || !tokens.is(declarator.name + 1, "[ , ;")) continue;
    const std::string name(tokens[declarator.name]);
    if (tokens[declarator.name + 1] == "[")
      edits.after(end, " ::emulator::note_local_array(sizeof " + name + ");");
    const int update = declarator.has_initializer
                           ? -1
                           : first_update(tokens, declarator.name, declarator.end, scope_end);
    if (update <= end) continue;
    const std::string flag = format("cpu_nvcc_uncleared_%d", declarator.name);
    edits.after(end, format(" bool %s; %s = ::emulator::uncleared(%s);", flag.c_str(), flag.c_str(),
                            name.c_str()));
    edits.wrap(update, end_of_element(tokens, update) - 1,
               format("::emulator::first_use(%s, \"%s\", %d, ", flag.c_str(), name.c_str(),
                      tokens.line(declarator.name)),
               ")");
  }
}

void watch_scope(const Tokens& tokens, int brace, Edits& edits) {
  const int end = tokens.partner(brace);
  for (int i = brace + 1; i < end; i = tokens.after(i)) {
    if (tokens.is(i - 1, "; { }")) watch_declaration(tokens, i, end, edits);
    if (tokens[i] == "{" &&
        !tokens.is(start_of_statement(tokens, i), "struct class union enum typedef"))
      watch_scope(tokens, i, edits);
    if (tokens.closes(i)) return;
  }
}

}  // namespace

void watch_locals(const Tokens& tokens, const Function& function, Edits& edits) {
  watch_scope(tokens, function.body, edits);
}

}  // namespace emulator::compiler
