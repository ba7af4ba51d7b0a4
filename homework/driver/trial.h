// One use of the solution's three functions, on a GPU or on the emulator.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "homework/driver/matrix.h"

namespace homework {

// Compiled together with the solution: see homework/grader/builder.cpp.
extern const char* SOLUTION_FILE;

class Trial {
 public:
  // With no GPU the run goes on, since a solution that never calls CUDA can still be checked.
  Trial(const Matrix& a, const Matrix& b, bool has_gpu, bool zeroes_product = true);

  void allocate();

  // Waits for the GPU too, and returns the error that stopped its work, or "". A solution that
  // meets such an error often calls exit, and then the error goes to `on_exit_with`.
  std::string multiply(void (*on_exit_with)(const std::string& fault));

  // Copies of d_A, d_B and d_C in host memory; null where the GPU cannot give one.
  std::array<const int*, 3> fetch();

  void release();

  const Matrix& product() const { return c_; }

 private:
  const Matrix &a_, &b_;
  Matrix c_;
  bool has_gpu_;
  std::array<int*, 3> on_device_{};
  std::vector<Matrix> fetched_;
};

}  // namespace homework
