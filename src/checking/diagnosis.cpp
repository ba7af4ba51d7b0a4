#include "src/checking/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "src/common/format.h"

namespace {

// Hypotheses that cost a whole sum each are tried on this many wrong elements.
constexpr std::size_t WITNESSES = 8;

struct Place {
  int row, col;
};

template <typename T>
class WrongProduct {
 public:
  WrongProduct(const Matrices& matrices, const Tiling& tiling)
      : shape_(matrices.shape()),
        fill_(matrices.fill()),
        tiling_(tiling),
        layout_(matrices.layout(Operand::c)),
        reference_(matrices.reference()),
        c_(matrices.download<T>(Operand::c)),
        values_(matrices.download<double>(reference_.values, elements())),
        magnitudes_(matrices.download<T>(reference_.magnitudes, elements())) {
    for (int row = 0; row < shape_.m; ++row) {
      for (int col = 0; col < shape_.n; ++col) {
        if (!matches({row, col}, expected({row, col}))) wrong_.push_back({row, col});
      }
    }
  }

  std::string describe() const {
    std::string text = strays();
    if (wrong_.empty()) return text;
    const Place first = wrong_.front();
    const std::string found =
        is_unwritten(got(first)) ? "was never written" : "is " + number(as_number(got(first)));
    return format("C[%d][%d] %s and should be %s; %zu of %zu elements are wrong.", first.row,
                  first.col, found.c_str(), number(expected(first)).c_str(), wrong_.size(),
                  elements()) +
           where() + "\n" + how() + (text.empty() ? "" : "\nAlso, " + text);
  }

 private:
  static std::string number(double value) {
    return format(std::is_same_v<T, float> ? "%.9g" : "%.17g", value);
  }

  std::size_t elements() const { return static_cast<std::size_t>(shape_.m) * shape_.n; }
  T got(Place at) const { return c_[layout_.before + at.row * shape_.ldc + at.col]; }
  double expected(Place at) const { return values_[at.row * shape_.n + at.col]; }
  bool matches(Place at, double value) const {
    return is_right(got(at), value, magnitudes_[at.row * shape_.n + at.col], reference_);
  }

  template <typename Claim>
  bool all_wrong(Claim claim) const {
    return std::all_of(wrong_.begin(), wrong_.end(), claim);
  }

  // Whether the witnesses hold the first `terms` terms of left x right, summed in T by a plain
  // loop.
  bool holds_sum_of(Operand left, Operand right, int terms) const {
    const std::size_t stride = (wrong_.size() + WITNESSES - 1) / WITNESSES;
    for (std::size_t i = 0; i < wrong_.size(); i += stride) {
      const Place at = wrong_[i];
      T sum = 0;
      for (int step = 0; step < terms; ++step) {
        sum += input_at<T>(fill_, left, at.row, step) * input_at<T>(fill_, right, step, at.col);
      }
      if (!matches(at, as_number(sum))) return false;
    }
    return true;
  }

  std::string strays() const {
    for (std::int64_t index = 0; index < layout_.elements(); ++index) {
      Place at{};
      if (layout_.locate(index, at.row, at.col) || is_unwritten(c_[index])) continue;
      return format(
          "it writes outside C, first at c[%lld]. Guard the store with row < m && col < n.",
          static_cast<long long>(index - layout_.before));
    }
    return "";
  }

  std::string where() const {
    if (tiling_.rows == 0) return "";
    const int whole_rows = shape_.m / tiling_.rows * tiling_.rows;
    const int whole_cols = shape_.n / tiling_.cols * tiling_.cols;
    const auto on_edge = [&](Place at) { return at.row >= whole_rows || at.col >= whole_cols; };
    if (whole_rows == 0 || whole_cols == 0 || !all_wrong(on_edge)) return "";
    return format("\nThey lie in the edge tiles only, beyond the whole %d x %d tiles.",
                  tiling_.rows, tiling_.cols);
  }

  std::string how() const {
    const auto [m, n, k, lda, ldb, ldc] = shape_;
    if (all_wrong([&](Place at) { return is_unwritten(got(at)); })) {
      return "They were never written, or were added to without being cleared first.";
    }
    if (m == n && all_wrong([&](Place at) { return matches(at, expected({at.col, at.row})); })) {
      return "The product is transposed: row and column are exchanged in the store.";
    }
    if (std::is_same_v<T, float> && holds_sum_of(Operand::a, Operand::b, k)) {
      return "This is float's 24 bits, not an indexing bug: a plain float loop gives the same. "
             "Once a sum is\n2^24 = 16777216 times its terms, adding one changes nothing. "
             "Try --type double.";
    }
    if (m == n && n == k && holds_sum_of(Operand::b, Operand::a, k)) {
      return "This is B x A: the two inputs are swapped.";
    }
    for (const int terms : {k - 1, k / 8 * 8, k / 16 * 16, k / 32 * 32, k - k % tiling_.depth}) {
      if (terms > 0 && terms < k && holds_sum_of(Operand::a, Operand::b, terms)) {
        return format("Each sum stops after %d of its %d terms: the last %s is dropped.", terms, k,
                      terms == k - 1 ? "term" : "partial tile of k");
      }
    }
    if (all_wrong([&](Place at) { return std::isnan(as_number(got(at))); })) {
      return "They are NaN. That comes of reading beyond an edge of A or B, or of reading shared\n"
             "memory before it is filled (a missing __syncthreads()).";
    }
    return "Look for a wrong index or stride, a read beyond an edge, or a missing __syncthreads().";
  }

  Shape shape_;
  Fill fill_;
  Tiling tiling_;
  Layout layout_;
  Reference reference_;
  std::vector<T> c_;
  std::vector<double> values_;
  std::vector<T> magnitudes_;
  std::vector<Place> wrong_;
};

}  // namespace

std::string diagnose(const Matrices& matrices, const KernelCode& code) {
  return with_type(matrices.type(), [&](auto zero) {
    return WrongProduct<decltype(zero)>(matrices, code.tiling).describe();
  });
}
