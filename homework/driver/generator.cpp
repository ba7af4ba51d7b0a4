#include "homework/driver/generator.h"

#include <algorithm>
#include <random>
#include <thread>

namespace homework {
namespace {

// Odd, so that repeated multiplication never fills the low bits with zeros.
unsigned odd_number(std::mt19937& random) { return static_cast<unsigned>(random()) | 1U; }

// A round at least doubles the rows that each row draws on; the spare rounds reach the stragglers.
int rounds_for(int n) {
  int rounds = 8;
  for (int reach = 1; reach < n; reach *= 2) ++rounds;
  return rounds;
}

std::mt19937 random_numbers(unsigned stream, std::uint64_t seed) {
  if (seed == 0) return std::mt19937(stream);
  std::seed_seq parts{std::uint64_t{stream}, seed, seed >> 32};
  return std::mt19937(parts);
}

void mix_rows(Matrix& matrix, std::uint64_t seed) {
  const int n = matrix.n();
  std::mt19937 random = random_numbers(2 * n, seed);
  for (int round = rounds_for(n); round > 0; --round) {
    for (int row = 0; row < n; ++row) {
      const int other_row = static_cast<int>(random() % n);
      const unsigned own_factor = odd_number(random);
      const unsigned other_factor = other_row == row ? 0 : odd_number(random);
      unsigned* own = matrix.row(row);
      const unsigned* other = matrix.row(other_row);
      for (int col = 0; col < n; ++col)
        own[col] = own_factor * own[col] + other_factor * other[col];
    }
  }
}

}  // namespace

Problem generate_problem(int n, std::uint64_t seed) {
  Problem problem{Matrix(n), Matrix(n), Matrix(n)};
  std::thread making_a([&] {
    std::fill(problem.a.begin(), problem.a.end(), 0);
    for (int i = 0; i < n; ++i) problem.a.row(i)[i] = 1;
    mix_rows(problem.a, seed);
  });
  std::mt19937 random = random_numbers(2 * n + 1, seed);
  for (int& element : problem.b) element = static_cast<int>(random());
  std::copy(problem.b.begin(), problem.b.end(), problem.expected.begin());
  mix_rows(problem.expected, seed);
  making_a.join();
  return problem;
}

}  // namespace homework
