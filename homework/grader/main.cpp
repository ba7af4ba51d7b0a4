// build/homework-grader: builds, checks, grades and times solutions.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>

#include "homework/grader/gradebook.h"
#include "homework/grader/gradescope.h"
#include "homework/grader/machine.h"
#include "homework/grader/score.h"
#include "homework/grader/timing.h"
#include "src/common/options.h"
#include "src/common/text.h"

namespace homework {
namespace {

std::string usage() {
  return "Usage: build/homework-grader grade [OPTION...] PROGRAM       (or: make grade)\n"
         "       scripts/homework/times.sh [OPTION...] PROGRAM...      (or: make "
         "homework-times)\n\n" +
         describe_options() + "\nExits with 1 if the score is 0, or a product is wrong.";
}

void print(const std::string& line) { std::puts(line.c_str()); }

// Shows the compiler's messages, and throws RunError if it fails.
Built build_or_stop(const std::string& path) {
  Built built = build(path, Target::gpu, /*announce=*/true);
  for (const std::string& line : built.messages) std::fprintf(stderr, "%s\n", line.c_str());
  if (built.program.empty()) throw RunError(path + ": " + built.reason);
  return built;
}

std::vector<Built> programs_of(const Options& options) {
  std::vector<Built> programs;
  for (const std::string& program : options.programs) {
    if (access(program.c_str(), X_OK) != 0)
      throw UsageError(program + " is not built. Run: make homework");
    programs.push_back({program});
  }
  for (const std::string& solution : options.solutions) programs.push_back(build_or_stop(solution));
  return programs;
}

// For the commands that a student or an instructor gives on their own files.
struct OwnJudge {
  explicit OwnJudge(const Options& options)
      : sandbox(own_sandbox(options)),
        runner(sandbox, options.seed, false),
        judge{options, runner, print} {}

  Sandbox sandbox;
  Runner runner;
  Judge judge;
};

void install(const std::string& program, const std::string& path) {
  const ScratchFolder beside(std::filesystem::absolute(path).parent_path());
  std::filesystem::copy(program, beside / "program");
  move_file(beside / "program", path);
}

int build_only(const Options& options) {
  install(programs_of(options).at(0).program, options.output);
  return 0;
}

Verdict check_solution(const Judge& judge) {
  const std::string& path = judge.options.solutions.at(0);
  return judge.on_emulator(as_graded(build(path, Target::emulator), path), path, /*alone=*/true);
}

int status_of(const Verdict& verdict) { return verdict.right() && !verdict.no_kernel ? 0 : 1; }

int check(const Options& options) { return status_of(check_solution(OwnJudge(options).judge)); }

int check_in_place_of_grading(const Judge& judge, const std::string& why) {
  print("Not graded: this machine has no usable GPU (" + why +
        "). For a score: make remote HOST=NAME");
  if (judge.options.solutions.empty()) return 1;
  const Verdict verdict = check_solution(judge);
  if (verdict.status == Status::does_not_compile) judge.say_why_no_points(verdict);
  return status_of(verdict);
}

// A program that was built on another machine may hold no code for this one's card.
bool was_built_for_another_card(const Run& run) {
  const std::string said = run.output + joined(run.notes, "\n");
  return contains(said, "no kernel image is available") || contains(said, "unsupported toolchain");
}

int grade_program(const Built& built, OwnJudge& own) {
  const Judge& judge = own.judge;
  Verdict verdict = judge.on_gpu(built);
  const Run& run = verdict.telling_run;
  if (lacked_gpu(run) || (!verdict.right() && was_built_for_another_card(run)))
    return check_in_place_of_grading(judge, verdict.reason);
  for (const std::string& path : judge.options.solutions) {
    if (verdict.failed.empty() || ends_with(path, ".cpp")) continue;
    Control(Target::gpu, own.sandbox, own.runner).require_sound_machine(verdict.telling_size);
    if (can_build(path, Target::emulator))
      judge.ask_emulator_why(build(path, Target::emulator), verdict);
  }
  if (verdict.seconds.empty()) {
    judge.say_why_no_points(verdict);
    if (!run.gpu.usable)
      print("This machine has no usable GPU. Grade a CUDA solution on one: make remote HOST=NAME");
    return 1;
  }
  const Thresholds thresholds =
      run.gpu.usable ? choose_thresholds(judge) : judge.options.thresholds;
  print(describe_score(std::atof(verdict.seconds.c_str()), thresholds));
  print("Not checked: the course's rules against cuBLAS and CPU work. Read the source for those.");
  return 0;
}

// Given a solution, it leaves the program at --output.
int grade(const Options& options) {
  if (options.programs.size() + options.solutions.size() != 1)
    throw UsageError("name one program. See --help.");
  OwnJudge own(options);
  if (options.solutions.empty()) return grade_program(programs_of(options)[0], own);

  const std::string& path = options.solutions[0];
  if (!ends_with(path, ".cpp")) {
    if (const Gpu gpu = find_gpu(own.sandbox); !gpu.usable)
      return check_in_place_of_grading(own.judge, gpu.description);
  }
  const Built built = as_graded(build(path, Target::gpu, /*announce=*/true), path);
  if (!built.program.empty() && !options.output.empty()) install(built.program, options.output);
  return grade_program(built, own);
}

int times(const Options& options) {
  const std::vector<Built> programs = programs_of(options);
  if (programs.empty()) throw UsageError("name the programs to time. See --help.");
  const auto runs = time_in_turns(programs, OwnJudge(options).judge);
  std::printf("GPU: %s\nn = %d, host to host, seconds over %d runs\n",
              runs[0][0].gpu.text().c_str(), options.timed_size, RUNS);
  print("    least      most  speed-up  solution");
  for (const std::vector<Run>& own : runs) {
    std::printf("%9.6f %9.6f %9.2f  %s\n", own[0].seconds, own.back().seconds,
                runs[0][0].seconds / own[0].seconds, own[0].solution.c_str());
  }
  return 0;
}

// Runs on files that are kept in the folder --output.
int once(const Options& options) {
  const std::string program = programs_of(options).at(0).program;
  const std::string generator =
      std::filesystem::canonical("/proc/self/exe").replace_filename("homework-files");
  const std::string n = std::to_string(options.timed_size);
  const std::string seed = options.seed_is_given ? std::to_string(options.seed) : "0";
  const std::string ending = "_" + n + (seed == "0" ? "" : "_" + seed) + ".dat";
  const std::string input = options.output + "/input" + ending;
  const std::string expected = options.output + "/output" + ending;
  make_folder(options.output);
  for (const auto& [which, path] : {std::pair("input", input), {"expected", expected}}) {
    if (path_exists(path)) continue;
    std::printf("  write %s\n", path.c_str());
    const ScratchFolder beside(options.output);
    if (!run_command({{generator, which, n, seed}, Output::to_file, beside / which}).succeeded())
      throw RunError("cannot make " + path + ". Set HOMEWORK_DATA to a roomier folder.");
    move_file(beside / which, path);
  }
  return run_command({{program, input, expected}}).shell_status();
}

int dispatch(const std::vector<std::string>& words) {
  const std::map<std::string, int (*)(const Options&)> commands = {
      {"build", build_only},
      {"once", once},
      {"check", check},
      {"grade", grade},
      {"times", times},
      {"gradebook", make_gradebook},
      {"gradescope", grade_for_gradescope}};
  if (asks_for_help(words)) return std::puts(usage().c_str()) < 0;
  if (words.empty() || commands.count(words[0]) == 0) throw UsageError(usage());

  return commands.at(words[0])(parse_options({words.begin() + 1, words.end()}));
}

}  // namespace
}  // namespace homework

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return exit_status_of([&] { return homework::dispatch({argv + 1, argv + argc}); });
}
