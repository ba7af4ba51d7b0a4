#include "src/profile/kernel_source.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "src/common/text.h"
#include "src/common/tokens.h"

namespace profile {
namespace {

constexpr const char* BARRIERS = "__syncthreads __syncwarp sync";
constexpr int LONGEST_PREDICATED = 80;  // tokens: a few statements

// The semicolon or brace that ends the statement, with any `else` that follows.
int end_of_statement(const Tokens& tokens, int at) {
  for (; at + 1 < tokens.size(); ++at) {
    if (tokens.opens(at)) at = std::min(tokens.partner(at), tokens.size() - 1);
    if (tokens.is(at, "; }") && tokens[at + 1] != "else") break;
  }
  return std::min(at, tokens.size() - 1);
}

std::optional<int> unroll_above(const Tokens& tokens, int loop) {
  int start = loop - 1;
  while (start > 0 && tokens.line(start - 1) == tokens.line(loop - 1)) --start;
  if (loop < start + 3 || tokens[start + 1] != "pragma" || tokens[start + 2] != "unroll")
    return std::nullopt;
  for (int at = start + 3; at < loop; ++at) {
    if (const auto times = whole_number(std::string(tokens[at]))) return static_cast<int>(*times);
  }
  return Loop::WHOLLY;
}

// When a value is known. What is made of several is known when the last of them is.
enum class Known { to_the_compiler, at_launch, in_the_thread };

// Follows a kernel's arguments and CUDA's variables through its assignments, in the text's order.
class RunTimeNames {
 public:
  explicit RunTimeNames(const Tokens& tokens) : tokens_(tokens) {}

  Known of(int first, int end) const {
    Known latest = Known::to_the_compiler;
    for (int at = first; at < end; ++at) {
      if (tokens_.is(at, "threadIdx blockIdx")) return Known::in_the_thread;
      if (tokens_.is(at, "blockDim gridDim")) latest = std::max(latest, Known::at_launch);
      const auto found = names_.find(tokens_[at]);
      if (found != names_.end() && tokens_[at - 1] != ".") latest = std::max(latest, found->second);
    }
    return latest;
  }

  void read(int at) {
    if (tokens_[at] == "__global__") return read_parameters(at);
    if (!tokens_.is_name(at) || tokens_[at + 1] != "=" || tokens_[at + 2] == "=") return;
    int end = at + 2;
    while (end < tokens_.size() && !tokens_.is(end, ", ; ) }")) end = tokens_.after(end);
    names_[tokens_[at]] = of(at + 2, end);
  }

 private:
  // They are in the last brackets before the body.
  void read_parameters(int at) {
    names_.clear();
    int list = at;
    for (; at < tokens_.size() && !tokens_.is(at, "{ ;"); at = tokens_.after(at)) {
      if (tokens_[at] == "(") list = at;
    }
    for (int i = list; i < tokens_.after(list) && i < tokens_.size(); ++i) {
      if (tokens_.is_name(i) && tokens_.is(i + 1, ", )")) names_[tokens_[i]] = Known::at_launch;
    }
  }

  const Tokens& tokens_;
  std::map<std::string_view, Known> names_;
};

bool has_any(const Tokens& tokens, int first, int end, std::string_view words) {
  for (int at = first; at < end; ++at) {
    if (tokens.is(at, words)) return true;
  }
  return false;
}

int start_of_condition(const Tokens& tokens, int question_mark) {
  int at = question_mark - 1;
  for (; at >= 0 && !tokens.is(at, "( [ { } , ; ? :"); --at) {
    if (tokens.closes(at)) at = std::min(at, tokens.partner(at));
    const bool assigns =
        tokens[at] == "=" && !tokens.is(at - 1, "= < > !") && tokens[at + 1] != "=";
    if (assigns) break;
  }
  return at + 1;
}

Loop loop_at(const Tokens& tokens, int start, const RunTimeNames& names) {
  const int end = end_of_statement(tokens, start);
  Loop loop{tokens.line(start),
            tokens.line(end),
            unroll_above(tokens, start),
            has_any(tokens, start, end, BARRIERS),
            false,
            false,
            false};
  int semicolon = start;
  while (semicolon < end && tokens[semicolon] != ";") ++semicolon;
  loop.starts_at_a_number = semicolon >= start + 2 && tokens[semicolon - 2] == "=" &&
                            std::isdigit(static_cast<unsigned char>(tokens[semicolon - 1][0]));
  int condition_end = semicolon + 1;
  while (condition_end < end && tokens[condition_end] != ";") ++condition_end;
  loop.ends_at_run_time =
      tokens[start] == "for" && names.of(semicolon, condition_end) == Known::at_launch;
  return loop;
}

}  // namespace

KernelSource::KernelSource(const std::string& text) : lines_(lines_of(text)) {
  const Tokens tokens(text, Tokens::Directives::kept);
  RunTimeNames names(tokens);
  for (int at = 0; at < tokens.size(); ++at) {
    names.read(at);
    const bool is_choice = tokens[at] == "?";
    const Known known = is_choice            ? names.of(start_of_condition(tokens, at), at)
                        : tokens[at] == "if" ? names.of(at, tokens.after(at + 1))
                                             : Known::to_the_compiler;
    if (known != Known::to_the_compiler) {
      const int end = end_of_statement(tokens, at);
      const int last = has_any(tokens, at, end, BARRIERS) ? 0 : tokens.line(end);
      const bool is_short =
          end - at <= LONGEST_PREDICATED && !has_any(tokens, at, end, "for while");
      for (int line = tokens.line(at); line <= last; ++line) {
        tests_.insert(line);
        if (is_short && !is_choice) predicated_lines_.insert(line);
      }
    }
    if (tokens.is(at, "for while")) {
      for (const int counter : {at + 2, at + 3}) names.read(counter);
      Loop loop = loop_at(tokens, at, names);
      loop.is_nested = std::any_of(loops_.begin(), loops_.end(), [&](const Loop& earlier) {
        return earlier.last_line >= loop.last_line;
      });
      loops_.push_back(loop);
    }
    says_restrict_ |= tokens.is(at, "__restrict__ __restrict");
  }
}

std::string KernelSource::line(int number) const {
  if (number < 1 || number > static_cast<int>(lines_.size())) return "";
  return trimmed(lines_[number - 1]);
}

const Loop* KernelSource::loop_between_barriers(int line) const {
  for (const Loop& loop : loops_) {
    if (loop.first_line <= line && line <= loop.last_line && !loop.has_barrier) return &loop;
  }
  return nullptr;
}

}  // namespace profile
