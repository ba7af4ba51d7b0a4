#include "homework/driver/reference.h"

#include <algorithm>
#include <thread>
#include <vector>

#include "src/common/format.h"

namespace homework {
namespace {

// A few rows of B at a time, so that they stay in the cache for all these rows of C.
void multiply_rows(const Matrix& a, const Matrix& b, Matrix& c, int first_row, int end_row) {
  constexpr int DEPTH = 16;
  const int n = a.n();
  for (int k0 = 0; k0 < n; k0 += DEPTH) {
    for (int row = first_row; row < end_row; ++row) {
      unsigned* sums = c.row(row);
      for (int k = k0; k < std::min(k0 + DEPTH, n); ++k) {
        const unsigned factor = a.row(row)[k];
        const unsigned* b_row = b.row(k);
        for (int col = 0; col < n; ++col) sums[col] += factor * b_row[col];
      }
    }
  }
}

}  // namespace

Matrix multiply_on_cpu(const Matrix& a, const Matrix& b) {
  const int n = a.n();
  Matrix c(n);
  std::fill(c.begin(), c.end(), 0);

  const int count = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, n);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&, i] { multiply_rows(a, b, c, n * i / count, n * (i + 1) / count); });
  }
  for (std::thread& thread : threads) thread.join();
  return c;
}

std::string describe_difference(const Matrix& product, const Matrix& expected) {
  const auto [got, wanted] = std::mismatch(product.begin(), product.end(), expected.begin());
  if (got == product.end()) return "";

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < product.size(); ++i) {
    if (product.begin()[i] != expected.begin()[i]) ++wrong;
  }
  const bool untouched = std::all_of(product.begin(), product.end(), [](int x) { return x == 0; });
  const std::ptrdiff_t index = got - product.begin();
  return format("Wrong: C[%td][%td] is %d, expected %d (%zu of %zu elements differ%s)",
                index / product.n(), index % product.n(), *got, *wanted, wrong, product.size(),
                untouched ? "; C is all zeros" : "");
}

}  // namespace homework
