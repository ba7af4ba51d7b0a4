// build/homework-grader: builds, runs, grades and times solutions.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>

#include "homework/grader/builder.h"
#include "homework/grader/run.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/process.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr int RUNS = 5;
constexpr const char* USAGE =
    R"(Usage: scripts/homework/grade.sh [OPTION...] PROGRAM         (or: make grade)
       scripts/homework/times.sh [OPTION...] PROGRAM...      (or: make homework-times)

  --sizes "N..."     the sizes to check before timing (make grade passes its list)
  --size N           the size to time, as the least of five runs (4096)
  --full SECONDS     this fast gets all 25 points for speed (0.2)
  --zero SECONDS     this slow gets none of them (0.25)
  --bonus SECONDS    faster than this gets 5 more (0.14)
  --time-limit S     a run that takes longer, reading its files included, has hung (60)
  --generator FILE   the program that makes the files (build/homework-files)

Exits with 1 if the score is 0, or a product is wrong.)";

void generate(const Options& options, const char* which, int n, const std::string& path) {
  if (Process({options.generator, which, std::to_string(n)}, "", path).wait() == 0) return;
  throw RunError("cannot make the files for n = " + std::to_string(n) + " in " + path +
                 ". Set TMPDIR or HOMEWORK_DATA to a roomier folder.");
}

// Keeps the files of one size at a time.
class Runner {
 public:
  explicit Runner(const Options& options) : options_(options) {}

  Run run(const std::string& program, int n) {
    if (n != n_) {
      for (const char* which : {"input", "expected"}) generate(options_, which, n, files_ / which);
      n_ = n;
    }
    return {run_within(options_.time_limit, {program, files_ / "input", files_ / "expected"}),
            options_.time_limit.text};
  }

 private:
  const Options& options_;
  ScratchFolder files_;
  int n_ = 0;
};

int grade(const Options& options) {
  if (options.programs.size() != 1) throw UsageError("name one program. See --help.");
  std::vector<int> sizes = options.sizes;
  sizes.insert(sizes.end(), RUNS, options.timed_size);
  Runner runner(options);
  std::vector<Run> runs;
  for (const int n : sizes) {
    const Run& run = runs.emplace_back(runner.run(options.programs[0], n));
    for (const std::string& line : run.lines) {
      const bool heading = starts_with(line, "Solution: ") || starts_with(line, "GPU: ");
      if (heading && runs.size() == 1) std::puts(line.c_str());
    }
    if (!run.right()) {
      const auto last = run.lines.end() - std::min<int>(8, run.lines.size());
      std::printf("The end of its output:\n    %s\nScore: 0 points. At n = %d, %s\n",
                  joined({last, run.lines.end()}, "\n    ").c_str(), n, run.reason.c_str());
      if (starts_with(run.printed("GPU: "), "none")) {
        std::puts(
            "This machine has no usable GPU. Grade a CUDA solution on one: make remote HOST=NAME");
      }
      return 1;
    }
    std::printf("n = %-5d Correct  %s sec\n", n, run.seconds.c_str());
  }
  const std::string& t = std::min_element(runs.end() - RUNS, runs.end(), quicker)->seconds;
  std::printf("t = %s sec, the least of %d runs at n = %d\n", t.c_str(), RUNS, options.timed_size);
  std::puts(describe_score(std::atof(t.c_str()), options.thresholds).c_str());
  std::puts(
      "Not checked: the course's rules against cuBLAS and CPU work. Read the source for those.");
  return 0;
}

int times(const Options& options) {
  if (options.programs.empty()) throw UsageError("name the programs to time. See --help.");
  Runner runner(options);
  std::vector<std::vector<Run>> runs(options.programs.size());
  // In turns, so that a change in the machine's load falls on all alike.
  for (std::size_t turn = 0; turn < RUNS * runs.size(); ++turn) {
    const std::size_t i = turn % runs.size();
    const Run& run = runs[i].emplace_back(runner.run(options.programs[i], options.timed_size));
    if (!run.right())
      throw RunError("no time for " + run.printed("Solution: ") + ": " + run.reason);
  }
  std::printf("GPU: %s\nn = %d, host to host, seconds over %d runs\n",
              runs[0][0].printed("GPU: ").c_str(), options.timed_size, RUNS);
  std::puts("    least      most  speed-up  solution");
  for (std::vector<Run>& own : runs) {
    std::sort(own.begin(), own.end(), quicker);
    std::printf("%9s %9s %9.2f  %s\n", own[0].seconds.c_str(), own.back().seconds.c_str(),
                std::atof(runs[0][0].seconds.c_str()) / std::atof(own[0].seconds.c_str()),
                own[0].printed("Solution: ").c_str());
  }
  return 0;
}

// Runs on files that are kept in the folder --output.
int once(const Options& options) {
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
  return Process({options.programs.at(0), input, expected}).wait();
}

int dispatch(const std::vector<std::string>& words) {
  const std::map<std::string, int (*)(const Options&)> commands = {
      {"build", [](const Options&) { return 0; }},
      {"once", once},
      {"grade", grade},
      {"times", times}};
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
  for (const std::string& solution : options.solutions) options.programs.push_back(build(solution));
  for (const std::string& program : options.programs) {
    if (access(program.c_str(), X_OK) != 0)
      throw UsageError(program + " is not built. Run: make homework");
  }
  if (words[0] == "build") {
    const ScratchFolder beside(std::filesystem::absolute(options.output).parent_path());
    std::filesystem::copy(options.programs.at(0), beside / "program");
    move_file(beside / "program", options.output);
  }
  return commands.at(words[0])(options);
}

}  // namespace
}  // namespace homework

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return exit_status_of([&] { return homework::dispatch({argv + 1, argv + argc}); });
}
