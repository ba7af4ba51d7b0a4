// The homework's matrices. Everything in this folder is in a namespace, because it is linked with a
// student's file, which may use any name.
#pragma once

#include <cstddef>
#include <memory>

namespace homework {

// allocateDeviceMemory takes its size in bytes as an int.
constexpr int MAX_N = 23170;

// n x n, by rows, in an ordinary new[] array, as solutions are promised.
class Matrix {
 public:
  // The elements are left unset, so that a short file which claims a huge n costs nothing.
  explicit Matrix(int n) : n_(n), elements_(new int[size()]) {}

  int n() const { return n_; }
  std::size_t size() const { return static_cast<std::size_t>(n_) * n_; }

  int* begin() { return elements_.get(); }
  int* end() { return begin() + size(); }
  const int* begin() const { return elements_.get(); }
  const int* end() const { return begin() + size(); }

  // Unsigned, for arithmetic that wraps.
  unsigned* row(int i) { return reinterpret_cast<unsigned*>(begin()) + offset(i); }
  const unsigned* row(int i) const {
    return reinterpret_cast<const unsigned*>(begin()) + offset(i);
  }

 private:
  std::size_t offset(int row) const { return static_cast<std::size_t>(row) * n_; }

  int n_;
  std::unique_ptr<int[]> elements_;
};

struct Problem {
  Matrix a, b, expected;
};

}  // namespace homework
