#include "src/emulator/compiler/rewriting.h"

#include <map>
#include <vector>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace kernel_compiler {
namespace {

class Rewriter {
 public:
  Rewriter(std::string_view text, Rewriting how)
      : text_(text), tokens_(tokens_of(text)), how_(how) {}

  std::string result() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const std::string_view word = tokens_[at].text;
      if (word == "__shared__") rewrite_shared(at);
      if (word == "__launch_bounds__" && is(at + 1, "(")) rewrite_launch_bounds(at);
      if (word == "asm" || word == "__asm" || word == "__asm__") rewrite_asm(at);
      if (word == "memcpy" || word == "memset") rewrite_copy(at);
      if (word == "__device__" && changed_.count(at) == 0) {
        // A lambda takes no attribute there.
        const bool inlines = how_.inlines && !is(at - 1, "]") && !calls_itself(at);
        changed_[at] = inlines ? "__attribute__((always_inline))" : "";
      }
    }
    std::string text;
    const char* copied = text_.data();
    for (const auto& [at, replacement] : changed_) {
      text.append(copied, tokens_[at].text.data()).append(replacement);
      copied = tokens_[at].text.data() + tokens_[at].text.size();
    }
    return text.append(copied, text_.data() + text_.size());
  }

 private:
  bool is(std::size_t at, std::string_view text) const {
    return at < tokens_.size() && tokens_[at].text == text;
  }
  bool opens(std::size_t at) const {
    return at < tokens_.size() && nesting_of(tokens_[at].text) > 0;
  }
  bool starts_statement(std::size_t at) const {
    return at == 0 || is(at - 1, ";") || is(at - 1, "{") || is(at - 1, "}");
  }

  std::string& edit(std::size_t at) {
    return changed_.try_emplace(at, tokens_[at].text).first->second;
  }
  void erase(std::size_t first, std::size_t last) {
    for (std::size_t at = first; at <= last && at < tokens_.size(); ++at) changed_[at] = "";
  }

  // For the function whose declaration holds this token.
  bool calls_itself(std::size_t at) const {
    std::string_view name;
    for (; at < tokens_.size() && !is(at, "{") && !is(at, ";"); ++at) {
      if (is(at, "(")) name = tokens_[at - 1].text;
      if (opens(at)) at = partner_of(tokens_, at);
    }
    for (std::size_t end = partner_of(tokens_, at); at < end; ++at) {
      if (is(at, name) && is(at + 1, "(")) return true;
    }
    return false;
  }

  // The declaration becomes the members of a struct, from which the compiler gives their types.
  void rewrite_shared(std::size_t keyword) {
    std::size_t first = keyword;
    while (!starts_statement(first)) --first;

    std::vector<std::string> names(1);
    bool is_dynamic = false;
    bool has_initializer = false;
    int angles = 0;
    std::size_t at = first;
    for (; at < tokens_.size() && !is(at, ";"); ++at) {
      const std::string word(tokens_[at].text);
      if (is_one_of(word, "__shared__ __device__ static extern")) {
        changed_[at] = "";
      } else if (opens(at)) {
        if (is(at, "[") && is(at + 1, "]")) {
          is_dynamic = true;
          edit(at) += "1";
        }
        at = partner_of(tokens_, at);
      } else if (word == "<" || word == ">") {
        angles += word == "<" ? 1 : -1;
      } else if (angles == 0 && word == "=") {
        has_initializer = true;
      } else if (angles == 0 && word == ",") {
        names.emplace_back();
      } else if (angles == 0 && !has_initializer && tokens_[at].is_name() && !is(at + 1, "(")) {
        names.back() = word;
      }
    }
    if (at >= tokens_.size()) return;

    const std::string tag = format("SharedDeclaration%zu", keyword);
    edit(first).insert(0, "struct " + tag + " { ");
    edit(at) += " };";
    if (has_initializer) {
      edit(at) +=
          " static_assert(false, \"nvcc refuses an initializer for __shared__ memory: let the "
          "threads fill it, then call __syncthreads()\");";
    }
    for (const std::string& name : names) {
      const char* const uses =
          is_dynamic
              ? " [[maybe_unused]] auto& NAME = "
                "::emulator::dynamic_shared<decltype(TAG::NAME)>(\"NAME\");"
              : " using TAG_NAME = ::emulator::Shared<struct TAG_NAME_tag, decltype(TAG::NAME)>;"
                " [[maybe_unused]] static constexpr auto& NAME = TAG_NAME::box.value;"
                " [[maybe_unused]] const bool has_TAG_NAME ="
                " ::emulator::declare_shared(TAG_NAME::variable, \"NAME\");";
      edit(at) += replaced(replaced(uses, "TAG", tag), "NAME", name);
    }
  }

  void rewrite_launch_bounds(std::size_t keyword) {
    const std::size_t closing = partner_of(tokens_, keyword + 1);
    std::string bounds;
    for (std::size_t at = keyword + 2; at < closing; ++at) {
      // Characters that touch may be one operator.
      const std::string_view before = tokens_[at - 1].text;
      if (before.data() + before.size() != tokens_[at].text.data()) bounds += ' ';
      bounds += tokens_[at].text;
    }
    erase(keyword, closing);

    std::size_t body = closing + 1;
    while (body < tokens_.size() && !is(body, "{") && !is(body, ";")) {
      body = (opens(body) ? partner_of(tokens_, body) : body) + 1;
    }
    if (!is(body, "{")) return;
    // A directive between the two may have changed the count of lines.
    const std::string_view between(tokens_[keyword].text.data(),
                                   tokens_[body].text.data() - tokens_[keyword].text.data());
    const int lines_up = contains(between, "#") ? 0 : tokens_[body].line - tokens_[keyword].line;
    edit(body) +=
        format(" ::emulator::check_launch_bounds({__builtin_FILE(), __builtin_LINE() - %d}, %s);",
               lines_up, bounds.c_str());
  }

  // An empty one only restrains the compiler.
  void rewrite_asm(std::size_t keyword) {
    std::size_t opening = keyword + 1;
    while (opening < tokens_.size() && tokens_[opening].is_name()) ++opening;
    if (!is(opening, "(")) return;
    const std::size_t closing = partner_of(tokens_, opening);
    const bool is_empty =
        is(opening + 1, "\"\"") && (is(opening + 2, ":") || closing == opening + 2);
    erase(keyword, closing);
    changed_[keyword] = is_empty ? "static_cast<void>(0)" : "::emulator::lacks(\"inline PTX\")";
  }

  void rewrite_copy(std::size_t name) {
    if (!how_.traced || !is(name + 1, "(") || is(name - 1, ".")) return;
    if (is(name - 1, ">") && is(name - 2, "-")) return;
    if (is(name - 1, ":") && is(name - 2, ":")) erase(name - (is(name - 3, "std") ? 3 : 2), name);
    changed_[name] = " ::emulator::traced_" + std::string(tokens_[name].text);
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  Rewriting how_;
  std::map<std::size_t, std::string> changed_;
};

}  // namespace

std::string rewrite(std::string_view preprocessed, Rewriting how) {
  return Rewriter(preprocessed, how).result();
}

}  // namespace kernel_compiler
