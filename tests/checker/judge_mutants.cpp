// Does `make check-kernel` catch every mutant that is really a fault, and name a line?
//
// Whether it is one is decided without the access checker and at other shapes: its untraced copy
// gives a wrong element, crashes or hangs, with each matrix ending at the end of its memory.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <random>

#include "src/checking/product_arrays.h"
#include "src/checking/reporting.h"
#include "src/checking/shape_survey.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "tests/checker/mutants.h"

using namespace checking;

namespace {

std::vector<Mutant>& copies(bool traced) {
  static std::vector<Mutant> both[2];
  return both[traced ? 1 : 0];
}

std::size_t chosen = 0;

KernelCode code_of(bool traced) {
  KernelCode code;
  std::get<0>(code.functions) = copies(traced)[chosen].function;
  code.tiling = copies(traced)[chosen].tiling;
  code.obstacle = [](Type type) { return type == Type::float32 ? "" : "not built"; };
  code.traced = [] { return code_of(true); };
  code.is_emulated = true;
  return code;
}

struct Matrix {
  static constexpr std::size_t FLOATS = 1 << 15;  // whole pages

  Matrix(int rows, int cols, int stride)
      : stride(stride),
        start(static_cast<float*>(memory.get()) + FLOATS - (rows - 1) * stride - cols) {
    std::fill_n(static_cast<float*>(memory.get()), FLOATS, NAN);
    mprotect(static_cast<float*>(memory.get()) + FLOATS, emulator::GUARD_AROUND_GLOBAL, PROT_NONE);
  }
  float& at(int row, int col) const { return start[row * stride + col]; }
  long written() const {
    const float* const all = static_cast<float*>(memory.get());
    return std::count_if(all, all + FLOATS, [](float x) { return x == x; });
  }

  std::shared_ptr<void> memory = emulator::allocate_guarded(FLOATS * sizeof(float));
  int stride;
  float* start;
};

bool multiplies(const Mutant& mutant, const Shape& shape, std::mt19937& random) {
  const Matrix a(shape.m, shape.k, shape.lda), b(shape.k, shape.n, shape.ldb),
      c(shape.m, shape.n, shape.ldc);
  for (int i = 0; i < shape.k; ++i) {
    for (int row = 0; row < shape.m; ++row) a.at(row, i) = static_cast<float>(1 + random() % 99);
    for (int col = 0; col < shape.n; ++col) b.at(i, col) = static_cast<float>(1 + random() % 99);
  }
  emulator::LaunchPlan plan = plan_for(mutant.tiling, shape);
  plan.time_limit = 0.3;
  emulator::emulate(plan, [&] {
    mutant.function(a.start, b.start, c.start, shape.m, shape.n, shape.k, a.stride, b.stride,
                    c.stride);
  });
  for (int element = 0; element < shape.m * shape.n; ++element) {
    const int row = element / shape.n, col = element % shape.n;
    float sum = 0;
    for (int i = 0; i < shape.k; ++i) sum += a.at(row, i) * b.at(i, col);
    if (c.at(row, col) != sum) return false;
  }
  return c.written() == shape.m * shape.n;
}

// In a process of its own, since nothing stops a wild store here.
bool is_a_fault(const Mutant& mutant) {
  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    waitpid(child, &status, 0);
    return status != 0;
  }
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 12; ++trial) {
    emulator::set_thread_order(trial % 2 == 0 ? emulator::ThreadOrder::ascending
                                              : emulator::ThreadOrder::descending);
    const int m = up_to(90), n = up_to(90), k = up_to(60);
    try {
      if (!multiplies(mutant, {m, n, k, k + up_to(4), n + up_to(4), n + up_to(4)}, random))
        _exit(1);
    } catch (const KernelFault&) {
      _exit(1);
    }
  }
  _exit(0);
}

}  // namespace

void add_mutant(bool traced, const Mutant& mutant) { copies(traced).push_back(mutant); }

int main() {
  int faults = 0, caught = 0, with_line = 0, with_own_line = 0, others_refused = 0;
  std::vector<bool> are_faults;
  for (const Mutant& mutant : copies(false)) are_faults.push_back(is_a_fault(mutant));
  for (chosen = 0; chosen < are_faults.size(); ++chosen) {
    const Mutant& mutant = copies(true)[chosen];
    const Kernel kernel{mutant.kernel, "", nullptr, [](int) { return code_of(false); }, nullptr};
    const std::string fault = survey_shapes(kernel, {8}, /*until_first_fault=*/true).first_fault;
    const bool has_own_line = contains(fault, format("mutant.cu:%d:", mutant.line)) ||
                              contains(fault, format("line %d ", mutant.line)) ||
                              contains(fault, format("line %d.", mutant.line));
    if (are_faults[chosen]) {
      ++faults;
      caught += fault.empty() ? 0 : 1;
      with_line += contains(fault, "\nmutant.cu:") ? 1 : 0;
      with_own_line += has_own_line ? 1 : 0;
    } else {
      others_refused += fault.empty() ? 0 : 1;
    }
    std::printf("== %s, line %d, %s: %s%s\n%s\n", mutant.kernel, mutant.line, mutant.change,
                are_faults[chosen] ? "a fault" : "right values", has_own_line ? ", named" : "",
                fault.c_str());
  }
  std::printf(
      "%zu mutants, %d faults, %d caught, %d with a line, %d with the changed line; %d others "
      "refused\n",
      are_faults.size(), faults, caught, with_line, with_own_line, others_refused);
  return faults >= 100 && caught == faults && with_line * 10 >= faults * 9 ? 0 : 1;
}
