#include "src/explain/kernel_source.h"

#include <algorithm>
#include <cctype>

#include "src/common/text.h"
#include "src/common/tokens.h"

namespace explain {
namespace {

// The semicolon or brace that ends the statement, with any `else` that follows.
std::size_t end_of_statement(const std::vector<Token>& tokens, std::size_t at) {
  for (int depth = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    depth += nesting_of(text);
    if (depth <= 0 && (text == ";" || text == "}") && tokens[at + 1].text != "else") break;
  }
  return at;
}

std::optional<int> unroll_above(const std::vector<Token>& tokens, std::size_t loop) {
  if (loop == 0) return std::nullopt;
  std::size_t start = loop - 1;
  while (start > 0 && tokens[start - 1].line == tokens[loop - 1].line) --start;
  if (loop < start + 3 || tokens[start + 1].text != "pragma" ||
      tokens[start + 2].text != "unroll") {
    return std::nullopt;
  }
  for (std::size_t at = start + 3; at < loop; ++at) {
    if (const auto times = whole_number(std::string(tokens[at].text)))
      return static_cast<int>(*times);
  }
  return Loop::WHOLLY;
}

Loop loop_at(const std::vector<Token>& tokens, std::size_t start) {
  const std::size_t end = end_of_statement(tokens, start);
  Loop loop{tokens[start].line, tokens[end].line, unroll_above(tokens, start), false, false, false};
  std::size_t semicolon = start;
  while (semicolon < end && tokens[semicolon].text != ";") ++semicolon;
  loop.starts_at_a_number = semicolon >= start + 2 && tokens[semicolon - 2].text == "=" &&
                            std::isdigit(static_cast<unsigned char>(tokens[semicolon - 1].text[0]));
  for (std::size_t at = start; at < end; ++at) {
    const std::string_view text = tokens[at].text;
    if (text == "__syncthreads" || text == "__syncwarp" || text == "sync") loop.has_barrier = true;
  }
  return loop;
}

}  // namespace

KernelSource::KernelSource(const std::string& text) : lines_(lines_of(text)) {
  const std::vector<Token> tokens = tokens_of(text, Directives::kept);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (word == "for" || word == "while") {
      Loop loop = loop_at(tokens, at);
      loop.is_nested = std::any_of(loops_.begin(), loops_.end(), [&](const Loop& earlier) {
        return earlier.last_line >= loop.last_line;
      });
      loops_.push_back(loop);
    }
    if (word == "__restrict__" || word == "__restrict") says_restrict_ = true;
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

}  // namespace explain
