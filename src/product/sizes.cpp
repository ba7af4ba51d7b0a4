#include "src/product/sizes.h"

#include <algorithm>
#include <climits>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"

inline namespace product {
namespace {

// Short of INT_MAX, so that an index a few tiles past the end still fits an int.
constexpr long long MOST_ELEMENTS = INT_MAX - 65535;

[[noreturn]] void refuse_as_not_a_size(const std::string& word) {
  throw UsageError(format(
      "\"%s\" is not a size. Write 1600, a range such as 1580:1620, or a shape such as 64x1x512.",
      word.c_str()));
}

std::vector<long long> positive_numbers(const std::string& word, char separator) {
  std::vector<long long> numbers;
  for (const std::string& part : split(word, separator)) {
    const long long number = whole_number(part).value_or(0);
    if (number < 1) refuse_as_not_a_size(word);
    numbers.push_back(std::min<long long>(number, INT_MAX));
  }
  return numbers;
}

Shape shape_of(long long m, long long n, long long k, int pad, const std::string& word) {
  const auto padded = [pad](long long length) { return (length + pad - 1) / pad * pad; };
  if (std::max({m * padded(k), k * padded(n), m * padded(n)}) > MOST_ELEMENTS) {
    throw UsageError(
        format("\"%s\" is too large. Kernels index with int, so the limit is %lld elements in a "
               "matrix, padding included: 46340 for a square one.",
               word.c_str(), MOST_ELEMENTS));
  }
  const auto narrow = [](long long value) { return static_cast<int>(value); };
  return {narrow(m), narrow(n), narrow(k), narrow(padded(k)), narrow(padded(n)), narrow(padded(n))};
}

void append_shapes(const std::string& word, int pad, std::vector<Shape>& shapes) {
  if (word.find('x') != std::string::npos) {
    const std::vector<long long> sides = positive_numbers(word, 'x');
    if (sides.size() != 3) refuse_as_not_a_size(word);
    shapes.push_back(shape_of(sides[0], sides[1], sides[2], pad, word));
    return;
  }
  const std::vector<long long> range = positive_numbers(word, ':');
  if (range.size() > 3) refuse_as_not_a_size(word);
  const long long first = range[0];
  const long long last = range.size() > 1 ? range[1] : first;
  const long long step = range.size() > 2 ? range[2] : 1;
  if (last < first) {
    throw UsageError(format("\"%s\" runs backwards. Write the smaller size first.", word.c_str()));
  }
  for (long long n = first; n <= last; n += step) shapes.push_back(shape_of(n, n, n, pad, word));
}

}  // namespace

std::vector<Shape> parse_sizes(const std::vector<std::string>& words, int pad) {
  std::vector<Shape> shapes;
  for (const std::string& word : words) {
    append_shapes(word, pad, shapes);
    if (shapes.size() > MOST_SIZES) {
      throw UsageError(
          format("\"%s\" passes the limit of %d sizes in a run. Give it a larger step.",
                 word.c_str(), MOST_SIZES));
    }
  }
  return shapes;
}

std::string size_text(const Shape& shape) {
  if (shape.m == shape.n && shape.n == shape.k) return std::to_string(shape.n);
  return format("%dx%dx%d", shape.m, shape.n, shape.k);
}

}  // namespace product
