#include "src/explain/kernel_source.h"

#include <algorithm>
#include <cctype>

#include "src/common/text.h"
#include "src/common/tokens.h"

namespace explain {
namespace {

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

Loop loop_at(const Tokens& tokens, int start) {
  const int end = end_of_statement(tokens, start);
  Loop loop{tokens.line(start), tokens.line(end), unroll_above(tokens, start), false, false, false};
  int semicolon = start;
  while (semicolon < end && tokens[semicolon] != ";") ++semicolon;
  loop.starts_at_a_number = semicolon >= start + 2 && tokens[semicolon - 2] == "=" &&
                            std::isdigit(static_cast<unsigned char>(tokens[semicolon - 1][0]));
  for (int at = start; at < end; ++at)
    loop.has_barrier |= tokens.is(at, "__syncthreads __syncwarp sync");
  return loop;
}

}  // namespace

KernelSource::KernelSource(const std::string& text) : lines_(lines_of(text)) {
  const Tokens tokens(text, Tokens::Directives::kept);
  for (int at = 0; at < tokens.size(); ++at) {
    if (tokens.is(at, "for while")) {
      Loop loop = loop_at(tokens, at);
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

}  // namespace explain
