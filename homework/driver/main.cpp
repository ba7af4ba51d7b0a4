// build/homework: runs a solution once on the two files, times it and checks it.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "homework/driver/gpu.h"
#include "homework/driver/matrix_file.h"
#include "homework/driver/reference.h"
#include "homework/matmul.h"
#include "src/common/errors.h"

namespace homework {

// Compiled together with the solution: see homework/grader/builder.cpp.
extern const char* SOLUTION_FILE;

namespace {

constexpr const char* USAGE = R"(Usage: homework [--reference] INPUT EXPECTED

Runs the solution once, and prints its time and "Correct" or the first wrong element.
INPUT holds n, then A, then B, by rows. EXPECTED holds n, then the product.

  --reference   check the two files against each other on the CPU; the solution is not run
)";

struct Arguments {
  bool help = false;
  bool reference = false;
  std::vector<std::string> files;
};

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else if (word == "--reference") {
      arguments.reference = true;
    } else if (word[0] == '-') {
      throw UsageError("\"" + word + "\" is not an option.");
    } else {
      arguments.files.push_back(word);
    }
  }
  if (!arguments.help && arguments.files.size() != 2) throw UsageError("name two files.");
  return arguments;
}

bool report(const Matrix& product, const Matrix& expected) {
  const std::string difference = describe_difference(product, expected);
  std::puts(difference.empty() ? "Correct" : difference.c_str());
  return difference.empty();
}

int* allocate_on_device(const Matrix& matrix) {
  void* memory = nullptr;
  allocateDeviceMemory(&memory, static_cast<int>(matrix.size() * sizeof(int)));
  return static_cast<int*>(memory);
}

bool run_solution(const Problem& problem) {
  // With no GPU the run goes on, since a solution that never calls CUDA can still be checked.
  const Gpu gpu = open_gpu();
  std::printf(gpu.usable ? "GPU: %s\n" : "GPU: none (%s), so any CUDA call will fail\n",
              gpu.description.c_str());

  Matrix c(problem.a.n());
  std::fill(c.begin(), c.end(), 0);
  int* d_a = allocate_on_device(problem.a);
  int* d_b = allocate_on_device(problem.b);
  int* d_c = allocate_on_device(c);

  const auto start = std::chrono::steady_clock::now();
  matmul_optimized(problem.a.begin(), problem.b.begin(), c.begin(), d_a, d_b, d_c, c.n());
  const std::string fault = gpu.usable ? wait_for_gpu() : "";
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (!fault.empty()) {
    throw RunError("the solution failed on the GPU: " + fault +
                   ". Run it under compute-sanitizer to see where.");
  }

  std::printf("matmul_optimal took %.6f sec\n", elapsed.count());
  const bool correct = report(c, problem.expected);
  if (const std::string error = last_cuda_error(); !correct && gpu.usable && !error.empty()) {
    std::printf("One of the solution's CUDA calls failed: %s\n", error.c_str());
  }
  for (int* memory : {d_a, d_b, d_c}) deallocateDeviceMemory(memory);
  return correct;
}

bool run(const Arguments& arguments) {
  if (arguments.help) std::puts(USAGE);
  std::printf("Solution: %s%s\n", SOLUTION_FILE, arguments.reference ? " (not run)" : "");
  if (arguments.help) return true;

  const Problem problem = read_problem(arguments.files[0], arguments.files[1]);
  if (arguments.reference) return report(multiply_on_cpu(problem.a, problem.b), problem.expected);
  return run_solution(problem);
}

}  // namespace
}  // namespace homework

int main(int argc, char** argv) try {
  // What was printed before a crash must still come out of a pipe.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return homework::run(homework::parse_arguments({argv + 1, argv + argc})) ? 0 : 1;
} catch (const UsageError& error) {
  std::fprintf(stderr, "homework: %s\n%s", error.what(), homework::USAGE);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "homework: %s\n", error.what());
  return 1;
}
