// build/homework: runs a solution once on the two files, times it and checks it.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

#include "homework/driver/diagnosis.h"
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
  --packed      run on each of any number of files that `homework-files packed` has made
  --gpu         only say which GPU there is
)";

struct Arguments {
  bool help = false;
  bool reference = false;
  bool packed = false;
  bool gpu = false;
  std::vector<std::string> files;
};

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else if (word == "--reference") {
      arguments.reference = true;
    } else if (word == "--packed") {
      arguments.packed = true;
    } else if (word == "--gpu") {
      arguments.gpu = true;
    } else if (word[0] == '-') {
      throw UsageError("\"" + word + "\" is not an option.");
    } else {
      arguments.files.push_back(word);
    }
  }
  const bool needs_two = !arguments.help && !arguments.packed && !arguments.gpu;
  if (needs_two && arguments.files.size() != 2) throw UsageError("name two files.");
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

Gpu announce_gpu(std::size_t bytes_needed) {
  Gpu gpu = open_gpu(bytes_needed);
  std::printf(gpu.usable ? "GPU: %s\n" : "GPU: none (%s), so any CUDA call will fail\n",
              gpu.description.c_str());
  return gpu;
}

std::string gpu_fault_text(const std::string& fault) {
  return "the solution failed on the GPU: " + fault +
         ". Run it under compute-sanitizer to see where.";
}

bool solution_is_running = false;

// A solution that calls exit has not been checked, whatever it has printed.
void note_early_exit(int status, void* /*unused*/) {
  if (!solution_is_running) return;
  if (status == 0) std::puts("\nEnded early");
  const std::string fault = status != 0 ? wait_for_gpu() : "";
  if (!fault.empty()) std::printf("homework: %s\n", gpu_fault_text(fault).c_str());
}

void explain_wrong_product(const Problem& problem, const Matrix& c,
                           const std::array<int*, 3>& on_device) {
  std::array<Matrix, 3> copies = {Matrix(c.n()), Matrix(c.n()), Matrix(c.n())};
  const auto fetch = [&](int i) {
    return fetch_from_gpu(copies[i].begin(), on_device[i], c.size() * sizeof(int))
               ? copies[i].begin()
               : nullptr;
  };
  const std::string hint = diagnose(problem, c, {fetch(0), fetch(1), fetch(2)});
  if (!hint.empty()) std::printf("Hint: %s\n", hint.c_str());
}

bool run_solution(const Problem& problem) {
  // With no GPU the run goes on, since a solution that never calls CUDA can still be checked.
  const Gpu gpu = announce_gpu(3 * problem.a.size() * sizeof(int));
  if (gpu.usable) on_exit(note_early_exit, nullptr);  // now, so that it runs before CUDA ends

  Matrix c(problem.a.n());
  std::fill(c.begin(), c.end(), 0);
  int* d_a = allocate_on_device(problem.a);
  int* d_b = allocate_on_device(problem.b);
  int* d_c = allocate_on_device(c);

  solution_is_running = true;
  const auto start = std::chrono::steady_clock::now();
  matmul_optimized(problem.a.begin(), problem.b.begin(), c.begin(), d_a, d_b, d_c, c.n());
  const std::string fault = gpu.usable ? wait_for_gpu() : "";
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  solution_is_running = false;
  if (!fault.empty()) throw RunError(gpu_fault_text(fault));

  std::printf("matmul_optimal took %.6f sec\n", elapsed.count());
  const bool correct = report(c, problem.expected);
  if (const std::string error = last_cuda_error(); !correct && gpu.usable && !error.empty()) {
    std::printf("One of the solution's CUDA calls failed: %s\n", error.c_str());
  }
  if (!correct) explain_wrong_product(problem, c, {d_a, d_b, d_c});
  for (int* memory : {d_a, d_b, d_c}) deallocateDeviceMemory(memory);
  return correct;
}

bool run(const Arguments& arguments) {
  if (arguments.help) std::puts(USAGE);
  std::printf("Solution: %s%s\n", SOLUTION_FILE, arguments.reference ? " (not run)" : "");
  if (arguments.help) return true;
  if (arguments.gpu) return announce_gpu(0).usable;
  if (arguments.packed) {
    return std::all_of(arguments.files.begin(), arguments.files.end(),
                       [](const std::string& path) { return run_solution(read_packed(path)); });
  }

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
