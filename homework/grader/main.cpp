// build/homework-grader: builds, checks, grades and times solutions.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>

#include "homework/grader/gradebook.h"
#include "homework/grader/judge.h"
#include "homework/grader/score.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/process.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr const char* USAGE =
    R"(Usage: scripts/homework/grade.sh [OPTION...] PROGRAM         (or: make grade)
       scripts/homework/times.sh [OPTION...] PROGRAM...      (or: make homework-times)

  --sizes "N..."     the sizes to check before timing (make grade passes its list)
  --size N           the size to time, as the least of five runs (4096)
  --full SECONDS     this fast gets all 25 points for speed (0.2)
  --zero SECONDS     this slow gets none of them (0.25)
  --bonus SECONDS    faster than this gets 5 more (0.14)
  --thresholds HOW   fixed, or baseline to set those three from its time on this card
  --time-limit S     a run that takes longer, reading its files included, has hung (60)
  --generator FILE   the program that makes the files (build/homework-files)

Exits with 1 if the score is 0, or a product is wrong.)";

void print(const std::string& line) { std::puts(line.c_str()); }

std::vector<std::string> programs_of(const Options& options) {
  std::vector<std::string> programs = options.programs;
  for (const std::string& program : programs) {
    if (access(program.c_str(), X_OK) != 0)
      throw UsageError(program + " is not built. Run: make homework");
  }
  for (const std::string& solution : options.solutions) programs.push_back(build_or_stop(solution));
  return programs;
}

void install(const std::string& program, const std::string& path) {
  const ScratchFolder beside(std::filesystem::absolute(path).parent_path());
  std::filesystem::copy(program, beside / "program");
  move_file(beside / "program", path);
}

int build_only(const Options& options) {
  install(programs_of(options).at(0), options.output);
  return 0;
}

int check(const Options& options) {
  return judge_on_emulator({options.solutions.at(0)}, options, /*alone=*/true, print).right() ? 0
                                                                                              : 1;
}

int check_in_place_of_grading(const Options& options, const std::string& why) {
  print("Not graded: this machine has no usable GPU (" + why +
        "). For a score: make remote HOST=NAME");
  if (options.solutions.empty()) return 1;
  const Verdict verdict = judge_on_emulator({options.solutions[0]}, options, /*alone=*/true, print);
  if (verdict.status == Status::does_not_compile) print(no_points_text(verdict));
  return verdict.right() ? 0 : 1;
}

int grade_program(const std::string& program, const Options& options) {
  Runner runner(options, Runner::Use::one_solution);
  Verdict verdict = judge_on_gpu(program, /*screened=*/false, options, runner, print);
  if (verdict.telling_run.lacked_gpu()) return check_in_place_of_grading(options, verdict.reason);
  if (!verdict.right()) {
    for (const std::string& path : options.solutions)
      ask_emulator_why({path}, options, verdict, print);
    print(no_points_text(verdict));
    if (starts_with(verdict.telling_run.printed("GPU: "), "none")) {
      print("This machine has no usable GPU. Grade a CUDA solution on one: make remote HOST=NAME");
    }
    return 1;
  }
  const bool used_gpu = !starts_with(verdict.telling_run.printed("GPU: "), "none");
  const Thresholds thresholds =
      used_gpu ? choose_thresholds(options, runner, print) : options.thresholds;
  print(describe_score(std::atof(verdict.seconds.c_str()), thresholds));
  print("Not checked: the course's rules against cuBLAS and CPU work. Read the source for those.");
  return 0;
}

// Given a solution, it leaves the program at --output.
int grade(const Options& options) {
  if (options.programs.size() + options.solutions.size() != 1)
    throw UsageError("name one program. See --help.");
  if (options.solutions.empty()) return grade_program(programs_of(options)[0], options);

  const std::string& path = options.solutions[0];
  if (const Machine gpu = find_gpu(); !gpu.usable && !ends_with(path, ".cpp")) {
    return check_in_place_of_grading(options, gpu.description);
  }
  const Built built = build({path}, Target::gpu, /*announce=*/true);
  say_messages(built, print);
  if (built.program.empty()) {
    print(no_points_text(Verdict(built)));
    return 1;
  }
  if (!options.output.empty()) install(built.program, options.output);
  return grade_program(built.program, options);
}

int times(const Options& options) {
  const std::vector<std::string> programs = programs_of(options);
  if (programs.empty()) throw UsageError("name the programs to time. See --help.");
  const Runner::Use use =
      options.programs.empty() ? Runner::Use::many_solutions : Runner::Use::one_solution;
  const auto runs = Runner(options, use).time_in_turns(programs);
  std::printf("GPU: %s\nn = %d, host to host, seconds over %d runs\n",
              runs[0][0].printed("GPU: ").c_str(), options.timed_size, RUNS);
  print("    least      most  speed-up  solution");
  for (const std::vector<Run>& own : runs) {
    std::printf("%9s %9s %9.2f  %s\n", own[0].seconds.c_str(), own.back().seconds.c_str(),
                std::atof(runs[0][0].seconds.c_str()) / std::atof(own[0].seconds.c_str()),
                own[0].printed("Solution: ").c_str());
  }
  return 0;
}

// Runs on files that are kept in the folder --output.
int once(const Options& options) {
  const std::string program = programs_of(options).at(0);
  const std::string ending = "_" + std::to_string(options.timed_size) + ".dat";
  const std::string input = options.output + "/input" + ending;
  const std::string expected = options.output + "/output" + ending;
  make_folder(options.output);
  for (const auto& [which, path] : {std::pair("input", input), {"expected", expected}}) {
    if (path_exists(path)) continue;
    std::printf("  write %s\n", path.c_str());
    const ScratchFolder beside(options.output);
    generate(options, which, options.timed_size, beside / which);
    move_file(beside / which, path);
  }
  return run_command({{program, input, expected}}).shell_status();
}

int dispatch(const std::vector<std::string>& words) {
  const std::map<std::string, int (*)(const Options&)> commands = {
      {"build", build_only}, {"once", once},   {"check", check},
      {"grade", grade},      {"times", times}, {"gradebook", make_gradebook}};
  const auto has = [&](const char* word) {
    return std::count(words.begin(), words.end(), word) > 0;
  };
  if (has("--help") || has("-h")) return std::puts(USAGE) < 0;
  if (words.empty() || commands.count(words[0]) == 0) throw UsageError(USAGE);
  if (words[0] == "grade" || words[0] == "times")
    speak_as(words[0] == "grade" ? "grade.sh" : "times.sh");

  Options options = parse_options({words.begin() + 1, words.end()});
  if (options.generator.empty()) {
    options.generator =
        std::filesystem::canonical("/proc/self/exe").replace_filename("homework-files");
  }
  return commands.at(words[0])(options);
}

}  // namespace
}  // namespace homework

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return exit_status_of([&] { return homework::dispatch({argv + 1, argv + argc}); });
}
