#include "homework/driver/number_reader.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "src/common/errors.h"
#include "src/common/format.h"

namespace homework {
namespace {

// The buffer is refilled before fewer bytes than this are left, so no number is cut in two.
constexpr std::ptrdiff_t LONGEST_WORD = 40;
constexpr std::string_view BYTE_ORDER_MARK = "\xEF\xBB\xBF";

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_printable(char c) { return c >= ' ' && c <= '~'; }

std::string printable(std::string_view word) {
  std::string text;
  for (const char c : word) {
    text += is_printable(c) ? std::string(1, c) : format("\\x%02X", static_cast<unsigned char>(c));
  }
  return text;
}

const char* what_is_wrong_with(std::string_view word) {
  const auto holds = [word](const char* any) { return word.find_first_of(any) != word.npos; };
  if (word.find('\0') != word.npos) {
    return "is not plain text. If the file is UTF-16, save it as UTF-8 or ASCII.";
  }
  if (!std::all_of(word.begin(), word.end(), is_printable)) {
    return "holds a character that is not an ASCII digit, minus sign or space.";
  }
  if (holds(",;")) {
    return "is not an integer. Put white space between numbers, and no commas or semicolons.";
  }
  if (word.size() > 1 && (is_digit(word[0]) || word[0] == '-' || word[0] == '+') &&
      std::all_of(word.begin() + 1, word.end(), is_digit)) {
    return "does not fit in an int (-2147483648 to 2147483647). Products wrap modulo 2^32.";
  }
  return "is not an integer. The file holds only whole numbers, such as -42.";
}

}  // namespace

NumberReader::NumberReader(std::string path)
    : path_(std::move(path)),
      buffer_(BUFFER_BYTES),
      file_(std::fopen(path_.c_str(), "rb")),
      position_(buffer_.data()),
      end_(position_) {
  if (!file_) throw RunError(format("cannot open %s: %s.", path_.c_str(), std::strerror(errno)));
  refill();
  if (std::string_view(position_, end_ - position_).substr(0, 3) == BYTE_ORDER_MARK) position_ += 3;
}

bool NumberReader::next(int& number) {
  if (!skip_white_space()) return false;
  line_of_number_ = line_;

  const char* limit = position_ + std::min(LONGEST_WORD, end_ - position_);
  // Signs are random, so they are handled by arithmetic: a branch would be mispredicted.
  const int minus = static_cast<int>(*position_ == '-');
  const int plus = static_cast<int>(*position_ == '+');
  std::uint64_t magnitude = 0;
  const auto [stop, error] = std::from_chars(position_ + minus + plus, limit, magnitude);
  if (error != std::errc() || (stop != end_ && !is_space(*stop)) ||
      magnitude > std::uint64_t{INT_MAX} + minus) {
    refuse_word();
  }
  number = static_cast<int>(static_cast<std::int64_t>(magnitude) * (1 - 2 * minus));
  position_ = stop;
  return true;
}

void NumberReader::fail(const std::string& problem) const {
  throw RunError(format("%s, line %ld: %s", path_.c_str(), line_of_number_, problem.c_str()));
}

void NumberReader::refill() {
  const std::size_t kept = end_ - position_;
  std::memmove(buffer_.data(), position_, kept);
  const std::size_t got = std::fread(buffer_.data() + kept, 1, buffer_.size() - kept, file_.get());
  if (std::ferror(file_.get()) != 0) {
    throw RunError(format("cannot read %s: %s.", path_.c_str(), std::strerror(errno)));
  }
  read_all_ = kept + got < buffer_.size();
  position_ = buffer_.data();
  end_ = position_ + kept + got;
}

bool NumberReader::skip_white_space() {
  for (;; ++position_) {
    if (end_ - position_ <= LONGEST_WORD && !read_all_) refill();
    if (position_ == end_) return false;
    if (!is_space(*position_)) return true;
    if (*position_ == '\n') ++line_;
  }
}

void NumberReader::refuse_word() const {
  const char* limit = position_ + std::min(LONGEST_WORD, end_ - position_);
  const std::string_view word(position_, std::find_if(position_, limit, is_space) - position_);
  fail(format("\"%s\" %s", printable(word).c_str(), what_is_wrong_with(word)));
}

}  // namespace homework
