#include "src/checking/mistakes/wrong_product.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <vector>

#include "src/checking/mistakes/wrong_sums.h"
#include "src/checking/reference.h"
#include "src/common/format.h"

namespace checking {
namespace {

// Hypotheses that cost a whole sum each are tried on this many wrong elements.
constexpr std::size_t WITNESSES = 8;
constexpr int LONGEST_SUM_TAKEN_APART = 1 << 20;

template <typename T>
class WrongProduct {
 public:
  explicit WrongProduct(const HostProduct<T>& product)
      : product_(product), shape_(product.shape), tiling_(product.tiling) {
    for (int row = 0; row < shape_.m; ++row) {
      for (int col = 0; col < shape_.n; ++col) {
        if (!matches({row, col}, expected({row, col}))) {
          wrong_.push_back({row, col});
        } else {
          right_rows_ = row + 1;
          right_cols_ = std::max(right_cols_, col + 1);
        }
      }
    }
    const std::size_t stride = (wrong_.size() + WITNESSES - 1) / WITNESSES;
    for (std::size_t i = 0; i < wrong_.size(); i += stride) witnesses_.push_back(wrong_[i]);
  }

  Symptoms describe() const {
    if (wrong_.empty()) return {};
    const Element first = wrong_.front();
    const std::string found =
        is_unwritten(first) ? "was never written" : "is " + number(as_number(got(first)));
    const std::string despite_inputs = fault_after_the_loads();
    return {first,
            format("C[%d][%d] %s and should be %s; %zu of %zu elements are wrong.", first.row,
                   first.col, found.c_str(), number(expected(first)).c_str(), wrong_.size(),
                   elements()),
            where(),
            despite_inputs.empty() ? fault_in_the_terms() : despite_inputs,
            despite_inputs.empty(),
            all_wrong([&](Element at) { return std::isnan(as_number(got(at))); })};
  }

 private:
  static std::string number(double value) {
    return format(std::is_same_v<T, float> ? "%.9g" : "%.17g", value);
  }

  static T rounded(double value) {
    return static_cast<T>(static_cast<std::conditional_t<std::is_integral_v<T>, int, T>>(value));
  }

  std::size_t elements() const { return static_cast<std::size_t>(shape_.m) * shape_.n; }
  T got(Element at) const { return product_.c[at.row * shape_.ldc + at.col]; }
  double expected(Element at) const { return product_.expected(at); }
  bool matches(Element at, double value) const { return product_.is_close(at, got(at), value); }
  bool is_unwritten(Element at) const { return product_.is_unwritten(got(at)); }

  template <typename Claim>
  bool all_wrong(Claim claim) const {
    return std::all_of(wrong_.begin(), wrong_.end(), claim);
  }

  T a(int row, int col) const { return product_.a(row, col); }
  T b(int row, int col) const { return product_.b(row, col); }

  // Whether the witnesses hold the sum of term(row, col, i), added up in T by a plain loop.
  bool holds_sum_of(const std::function<T(int, int, int)>& term) const {
    return std::all_of(witnesses_.begin(), witnesses_.end(), [&](Element at) {
      T sum = 0;
      for (int i = 0; i < shape_.k; ++i) sum += term(at.row, at.col, i);
      return matches(at, as_number(sum));
    });
  }

  // Whether most elements are wrong, but by no more than this share of their terms' sizes.
  bool is_within(double share) const {
    return wrong_.size() > elements() / 4 && all_wrong([&](Element at) {
             return std::abs(as_number(got(at)) - expected(at)) <= share * product_.magnitude(at);
           });
  }

  bool is_right_only_in_a_corner() const {
    return right_rows_ > 0 &&
           all_wrong([&](Element at) { return at.row >= right_rows_ || at.col >= right_cols_; });
  }

  std::string where() const {
    if (tiling_.rows == 0) {
      if (!is_right_only_in_a_corner()) return "";
      return format("Only the first %d rows and %d columns are right.", right_rows_, right_cols_);
    }
    const int whole_rows = shape_.m / tiling_.rows * tiling_.rows;
    const int whole_cols = shape_.n / tiling_.cols * tiling_.cols;
    const auto on_edge = [&](Element at) { return at.row >= whole_rows || at.col >= whole_cols; };
    if (whole_rows == 0 || whole_cols == 0 || !all_wrong(on_edge)) return "";
    return format("They lie in the edge tiles only, beyond the whole %d x %d tiles.", tiling_.rows,
                  tiling_.cols);
  }

  // Whether just those tiles are missing that the grid, with its axes exchanged, does not reach.
  bool is_grid_turned() const {
    if (tiling_.rows == 0) return false;
    const std::int64_t down = (shape_.m - 1) / tiling_.rows + 1;
    const std::int64_t across = (shape_.n - 1) / tiling_.cols + 1;
    const std::int64_t rows = std::min<std::int64_t>(shape_.m, across * tiling_.rows);
    const std::int64_t cols = std::min<std::int64_t>(shape_.n, down * tiling_.cols);
    return wrong_.size() == elements() - rows * cols &&
           all_wrong([&](Element at) { return at.row >= rows || at.col >= cols; });
  }

  std::string lost_precision() const {
    const double root = std::sqrt(shape_.k);
    if constexpr (std::is_integral_v<T>) {
      // A float as large as these sums is a multiple of 256, and a GPU clamps what it converts.
      const auto was_float = [&](Element at) { return got(at) % 256 == 0 || got(at) == ~T{0}; };
      const auto is_zero = [&](Element at) { return got(at) == 0; };
      const auto is_clamped = [&](Element at) { return got(at) - INT_MAX <= 1; };  // or INT_MIN
      const std::size_t clamped = std::count_if(wrong_.begin(), wrong_.end(), is_clamped);
      const bool fits =
          2 * clamped > wrong_.size() || (all_wrong(was_float) && !all_wrong(is_zero));
      if (witnesses_.size() < WITNESSES / 2 || !fits) return "";
    } else if (std::is_same_v<T, float> || !is_within(4 * (1 + root) * 0x1p-24)) {
      if (!is_within(0x1p-7 / root)) return "";
      return "The sums are right to only about three digits, as if the inputs had passed through "
             "half,\nbfloat16 or TF32.";
    }
    return format(
        "The sums have only float's precision. Give the sum and the tiles the type of the "
        "elements, which is %s here.",
        std::is_integral_v<T> ? "unsigned" : "double");
  }

  // Empty unless the right terms were added.
  std::string fault_after_the_loads() const {
    if (all_wrong([&](Element at) { return is_unwritten(at); })) {
      if (tiling_.rows == 0 && is_right_only_in_a_corner()) {
        return "The others were never written. Is the grid fixed, or rounded down? It needs\n"
               "(n + tile - 1) / tile blocks each way.";
      }
      if (!is_grid_turned()) {
        return "The wrong elements were never written, or were added to without being cleared "
               "first.";
      }
      return format(
          "They were never written, as if blockIdx.x and blockIdx.y were exchanged. If that is "
          "meant,\nset x_along_rows = %s in the Tiling.",
          tiling_.x_along_rows ? "false" : "true");
    }
    if (shape_.m == shape_.n && all_wrong([&](Element at) {
          return matches(at, expected({at.col, at.row}));
        })) {
      return "The product is transposed: row and column are exchanged in the store.";
    }
    if (std::is_same_v<T, float> &&
        holds_sum_of([&](int row, int col, int i) { return a(row, i) * b(i, col); })) {
      return "This is float's 24 bits, not an indexing bug: a plain float loop gives the same. "
             "Once a sum is\n2^24 = 16777216 times its terms, adding one changes nothing. "
             "Try --type double.";
    }
    T rubbish;  // what a traced copy's variables start with
    std::memset(&rubbish, 0xFE, sizeof rubbish);
    if (all_wrong([&](Element at) {
          return got(at) == static_cast<T>(rubbish + rounded(expected(at)));
        })) {
      return "The sum starts as rubbish: set it to 0 before adding to it.";
    }
    return lost_precision();
  }

  std::string wrong_terms() const {
    // With few values to choose from, some stretch of terms would match by chance.
    if (shape_.k > LONGEST_SUM_TAKEN_APART ||
        (product_.has_few_values && witnesses_.size() < WITNESSES / 2))
      return "";

    using Wide = std::conditional_t<std::is_integral_v<T>, T, long double>;
    std::vector<std::vector<Wide>> running;  // each witness's sum before each term
    for (const Element at : witnesses_) {
      std::vector<Wide>& sums = running.emplace_back(1);
      for (int i = 0; i < shape_.k; ++i) {
        sums.push_back(sums.back() + Wide{a(at.row, i)} * b(i, at.col));
      }
    }
    return explain_sum(shape_.k, tiling_.depth, [&](const std::vector<Stretch>& stretches) {
      for (std::size_t i = 0; i < witnesses_.size(); ++i) {
        Wide sum = 0;
        for (const auto& [first, end, times] : stretches) {
          sum += (running[i][end] - running[i][first]) * static_cast<Wide>(times);
        }
        if (!matches(witnesses_[i], as_number(sum))) return false;
      }
      return true;
    });
  }

  std::string fault_in_the_terms() const {
    if (shape_.m == shape_.n && shape_.n == shape_.k) {
      if (holds_sum_of([&](int row, int col, int i) { return b(row, i) * a(i, col); }))
        return "This is B x A: the two inputs are swapped.";
      if (holds_sum_of([&](int row, int col, int i) { return a(row, i) * b(col, i); }))
        return "B is read transposed: its row and column are exchanged.";
      if (holds_sum_of([&](int row, int col, int i) { return a(i, row) * b(i, col); }))
        return "A is read transposed: its row and column are exchanged.";
    }
    return wrong_terms();
  }

  const HostProduct<T>& product_;
  Shape shape_;
  Tiling tiling_;
  std::vector<Element> wrong_, witnesses_;
  int right_rows_ = 0, right_cols_ = 0;  // of the least corner that holds every right element
};

}  // namespace

template <typename T>
Symptoms symptoms_of(const HostProduct<T>& product) {
  return WrongProduct<T>(product).describe();
}

template Symptoms symptoms_of(const HostProduct<float>&);
template Symptoms symptoms_of(const HostProduct<double>&);
template Symptoms symptoms_of(const HostProduct<unsigned>&);

}  // namespace checking
