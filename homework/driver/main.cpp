// build/homework: runs a solution once on the two files, times it and checks it.

#include <chrono>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "homework/driver/gpu.h"
#include "homework/driver/hint.h"
#include "homework/driver/matrix_file.h"
#include "homework/driver/protocol.h"
#include "homework/driver/reference.h"
#include "homework/driver/trial.h"
#include "src/common/errors.h"

namespace homework {

namespace {

constexpr const char* USAGE = R"(Usage: homework [--reference] INPUT EXPECTED

Runs the solution once, and prints its time and "Correct" or the first wrong element.
INPUT holds n, then A, then B, by rows. EXPECTED holds n, then the product.

  --reference   check the two files against each other on the CPU; the solution is not run
  --judged      take the matrices from the grader, which starts it so
)";

struct Arguments {
  bool help = false;
  bool reference = false;
  bool judged = false;
  std::vector<std::string> files;
};

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else if (word == "--reference") {
      arguments.reference = true;
    } else if (word == "--judged") {
      arguments.judged = true;
    } else if (word[0] == '-') {
      throw UsageError("\"" + word + "\" is not an option.");
    } else {
      arguments.files.push_back(word);
    }
  }
  const bool needs_two = !arguments.help && !arguments.judged;
  if (needs_two && arguments.files.size() != 2) throw UsageError("name two files.");
  return arguments;
}

bool report(const Matrix& product, const Matrix& expected) {
  const std::string difference = describe_difference(product, expected);
  std::puts(difference.empty() ? "Correct" : difference.c_str());
  return difference.empty();
}

bool run_solution(const Problem& problem) {
  const Gpu gpu = open_gpu(3 * problem.a.size() * sizeof(int));
  std::printf("GPU: %s\n", gpu.text().c_str());
  Trial trial(problem.a, problem.b, gpu.usable);
  trial.allocate();

  const auto start = std::chrono::steady_clock::now();
  const std::string fault = trial.multiply([](const std::string& fault) {
    std::printf("homework: %s\n", gpu_fault_text(fault).c_str());
  });
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (!fault.empty()) throw RunError(gpu_fault_text(fault));

  std::printf("matmul_optimal took %.6f sec\n", elapsed.count());
  const bool correct = report(trial.product(), problem.expected);
  if (!correct) {
    if (const std::string error = last_cuda_error(); gpu.usable && !error.empty())
      std::puts(failed_call_text(error).c_str());
    const std::string hint = hint_for(problem, trial.product(), trial.fetch());
    if (!hint.empty()) std::printf("Hint: %s\n", hint.c_str());
  }
  trial.release();
  return correct;
}

bool run(const Arguments& arguments) {
  if (arguments.judged) {
    serve_grader();
    return true;
  }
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
