// Each __shared__ declaration becomes the members of a struct, from which the compiler gives their
// types, and then one of the forms below for each member.

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {
namespace {

struct Form {
  const char* declaration;
  const char* announcement;  // statements, which tell the emulator of it
};

// Neither has an initializer that a jump to a `case` could pass over.
constexpr Form BOXED{
    " using @tag_@name = ::emulator::Shared<struct @tag_@name_tag, @type>;"
    " [[maybe_unused]] static constexpr auto& @name = @tag_@name::box.value;",
    " ::emulator::declare_shared(@tag_@name::variable, \"@name\", __alignof__(@tag::@name));"};
constexpr Form PER_WORKER{" [[maybe_unused]] alignas(128) static thread_local @type @name;",
                          " [[maybe_unused]] static const bool @tag_has_@name = "
                          "::emulator::declare_worker_shared(&@name, sizeof @name, \"@name\");"};

constexpr Form DYNAMIC{
    " [[maybe_unused]] auto& @name = ::emulator::dynamic_shared<@type>(\"@name\");", ""};
constexpr Form DYNAMIC_PER_WORKER{
    " [[maybe_unused]] auto& @name = ::emulator::dynamic_shared_of_worker<@type>();", ""};

constexpr Form DYNAMIC_IN_FILE{
    " extern ::emulator::Unbounded<@type> @name asm(\"cpu_nvcc_dynamic_shared\");",
    " ::emulator::dynamic_shared<@type>(\"@name\");"};
constexpr Form DYNAMIC_PER_WORKER_IN_FILE{
    " extern __thread ::emulator::Unbounded<@type> @name asm(\"cpu_nvcc_worker_shared\");", ""};

Form form_of(bool is_dynamic, bool is_per_worker, bool is_in_file) {
  if (!is_dynamic) return is_per_worker ? PER_WORKER : BOXED;
  if (is_in_file) return is_per_worker ? DYNAMIC_PER_WORKER_IN_FILE : DYNAMIC_IN_FILE;
  return is_per_worker ? DYNAMIC_PER_WORKER : DYNAMIC;
}

// The brace that opens the scope; -1 at the top.
int scope_of(const Tokens& tokens, int i) {
  for (--i; i >= 0 && tokens[i] != "{"; --i)
    i = tokens.closes(i) ? std::min(tokens.partner(i), i) : i;
  return i;
}

}  // namespace

void rewrite_shared(const Outline& outline, const Rewriting& how, Edits& edits) {
  const Tokens& tokens = outline.tokens;
  const bool is_per_worker = how.is_program && how.copy != Copy::traced;
  std::map<int, int> first_dynamic;  // its name, by scope
  for (int keyword = 0; keyword < tokens.size(); ++keyword) {
    if (tokens[keyword] != "__shared__") continue;
    const int first = start_of_statement(tokens, keyword);
    const int end = end_of_statement(tokens, keyword);
    if (end >= tokens.size() || tokens[end] != ";") continue;
    for (int i = first; i < end; i = tokens.after(i)) {
      if (tokens.is(i, "__shared__ static extern")) edits.replace(i, "");
    }

    const std::string tag = format("SharedDeclaration%d", keyword);
    const bool is_in_file = outline.function_around(keyword) == nullptr;
    std::string declarations, announcements;
    for (const Declarator& declarator : declarators_in(tokens, first, end)) {
      if (declarator.name < 0) continue;
      const std::string name(tokens[declarator.name]);
      const bool is_dynamic =
          tokens[declarator.name + 1] == "[" && tokens[declarator.name + 2] == "]";
      const Form form = form_of(is_dynamic, is_per_worker, is_in_file);
      const auto filled = [&](const char* text) {
        return replaced(replaced(replaced(text, "@type", "decltype(@tag::@name)"), "@tag", tag),
                        "@name", name);
      };
      declarations += filled(form.declaration);
      announcements += filled(form.announcement);
      if (declarator.has_initializer) {
        declarations +=
            " static_assert(false, \"nvcc refuses an initializer for __shared__ memory: let the "
            "threads fill it, then call __syncthreads()\");";
      }
      if (!is_dynamic) continue;
      edits.after(declarator.name + 1, "1");
      const int earlier =
          first_dynamic.try_emplace(scope_of(tokens, first), declarator.name).first->second;
      if (tokens[earlier] == name || is_per_worker) continue;
      announcements +=
          format(" ::emulator::declare_alias(%s, %d, \"%s\");", literal_of(tokens[earlier]).c_str(),
                 tokens.line(earlier), name.c_str());
    }
    if (how.copy == Copy::host) announcements.clear();
    // The GPU's copies of a program run no other constructors (linking.cpp).
    if (is_in_file)
      announcements = " __attribute__((constructor(101))) static void announce_" + tag + "() {" +
                      announcements + " }";
    edits.before(first, "struct " + tag + " { ");
    edits.after(end, " };" + declarations + announcements);
  }
}

}  // namespace emulator::compiler
