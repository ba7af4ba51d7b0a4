#include "homework/driver/diagnosis.h"

#include <algorithm>
#include <climits>
#include <functional>
#include <vector>

#include "src/common/format.h"

namespace homework {
namespace {

// Guesses that cost a whole sum each are tried on this many wrong elements.
constexpr std::size_t WITNESSES = 8;

struct Place {
  int row, col;
};

// New memory holds zeros on a card, and has every bit set on the emulator.
bool is_blank(int value) { return value == 0 || value == -1; }

// How many elements of `copy` are the original's, if it is blank from there on; otherwise -1.
long copied_elements(const int* copy, const Matrix& original) {
  if (copy == nullptr) return -1;
  const long count = std::mismatch(original.begin(), original.end(), copy).first - original.begin();
  const long size = static_cast<long>(original.size());
  const long first_blank = count == 0 ? 0 : std::min(count + 1, size);  // a copy may end inside one
  return count < size && std::all_of(copy + first_blank, copy + size, is_blank) ? count : -1;
}

std::string short_copy(const char* from, const char* to, long count, const Matrix& original) {
  if (count == 0) {
    return format("Nothing of %s has reached %s: that copy is missing, or has failed.", from, to);
  }
  const bool quarter = count == static_cast<long>(original.size() / sizeof(int));
  return format("Only the first %ld of the %zu elements of %s have reached %s.%s", count,
                original.size(), from, to,
                quarter ? " A copy's size is in bytes: multiply by sizeof(int)." : "");
}

std::string of_copies(const Problem& problem, const Matrix& product, const DeviceContents& device) {
  const Matrix& expected = problem.expected;
  if (device.c != nullptr && std::equal(expected.begin(), expected.end(), device.c)) {
    const long count = copied_elements(product.begin(), expected);
    return "The product in d_C is right. " +
           (count >= 0 ? short_copy("d_C", "C", count, expected)
                       : "Check the copy back: its place, its size, and what it waits for.");
  }
  const long of_a = copied_elements(device.a, problem.a);
  const long of_b = copied_elements(device.b, problem.b);
  if (of_a == 0 && of_b == 0) return "";  // the solution may have arrays of its own
  if (of_a >= 0) return short_copy("A", "d_A", of_a, problem.a);
  return of_b >= 0 ? short_copy("B", "d_B", of_b, problem.b) : "";
}

class WrongElements {
 public:
  WrongElements(const Problem& problem, const Matrix& product)
      : problem_(problem), product_(product), n_(product.n()) {
    for (int row = 0; row < n_; ++row) {
      for (int col = 0; col < n_; ++col) {
        if (got({row, col}) != problem.expected.row(row)[col]) {
          wrong_.push_back({row, col});
        } else {
          right_rows_ = row + 1;
          right_cols_ = std::max(right_cols_, col + 1);
        }
      }
    }
  }

  std::string describe() const {
    if (all_wrong([&](Place at) { return is_blank(static_cast<int>(got(at))); }))
      return unwritten();
    if (all_wrong([&](Place at) { return got(at) == problem_.expected.row(at.col)[at.row]; })) {
      return "The product is transposed: row and column are exchanged in the store.";
    }
    if (std::string other = other_product(); !other.empty()) return other;
    for (int terms = n_ - 1; terms > 0 && terms > n_ - 256; --terms) {
      if (!holds_sum(terms, [&](Place at, int k) { return a(at.row, k) * b(k, at.col); })) continue;
      return format("Each sum stops after %d of its %d terms: the last %s is dropped.", terms, n_,
                    terms == n_ - 1 ? "term" : "partial tile of k");
    }
    const auto at_limit = [&](Place at) { return got(at) == INT_MAX || got(at) == 1U + INT_MAX; };
    if (2UL * std::count_if(wrong_.begin(), wrong_.end(), at_limit) > wrong_.size()) {
      return "Most are the limits of int, which comes of summing in float or double. Sum in "
             "integers, which wrap.";
    }
    if (right_rows_ == 0 || !wrong_only_beyond()) return "";
    return format("The first %d rows and %d columns are right, so look at the edge tiles.",
                  right_rows_, right_cols_);
  }

 private:
  unsigned got(Place at) const { return product_.row(at.row)[at.col]; }
  unsigned a(int row, int col) const { return problem_.a.row(row)[col]; }
  unsigned b(int row, int col) const { return problem_.b.row(row)[col]; }

  bool all_wrong(const std::function<bool(Place)>& claim) const {
    return std::all_of(wrong_.begin(), wrong_.end(), claim);
  }

  bool wrong_only_beyond() const {
    return all_wrong([&](Place at) { return at.row >= right_rows_ || at.col >= right_cols_; });
  }

  bool holds_sum(int terms, const std::function<unsigned(Place, int)>& term) const {
    const std::size_t stride = (wrong_.size() + WITNESSES - 1) / WITNESSES;
    for (std::size_t i = 0; i < wrong_.size(); i += stride) {
      unsigned sum = 0;
      for (int k = 0; k < terms; ++k) sum += term(wrong_[i], k);
      if (sum != got(wrong_[i])) return false;
    }
    return true;
  }

  std::string unwritten() const {
    if (right_rows_ == 0)
      return "No element was written: a launch or a copy is missing, or has failed.";
    if (!wrong_only_beyond()) return "The wrong elements were never written.";
    return format(
        "Only the first %d rows and %d columns were written. Is the grid rounded down? It needs (n "
        "+ tile - 1) / tile blocks each way.",
        right_rows_, right_cols_);
  }

  std::string other_product() const {
    if (holds_sum(n_, [&](Place at, int k) { return b(at.row, k) * a(k, at.col); })) {
      return "This is B x A: the two inputs are swapped.";
    }
    if (holds_sum(n_, [&](Place at, int k) { return a(at.row, k) * b(at.col, k); })) {
      return "B is read transposed: its row and column are exchanged.";
    }
    if (holds_sum(n_, [&](Place at, int k) { return a(k, at.row) * b(k, at.col); })) {
      return "A is read transposed: its row and column are exchanged.";
    }
    return "";
  }

  const Problem& problem_;
  const Matrix& product_;
  int n_;
  std::vector<Place> wrong_;
  int right_rows_ = 0, right_cols_ = 0;  // of the least corner that holds every right element
};

}  // namespace

std::string diagnose(const Problem& problem, const Matrix& product, const DeviceContents& device) {
  const std::string copies = of_copies(problem, product, device);
  return copies.empty() ? WrongElements(problem, product).describe() : copies;
}

}  // namespace homework
