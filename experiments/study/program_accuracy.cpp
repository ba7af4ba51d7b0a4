// `make profile-programs`: holds cpu-nvcc --profile against what Nsight Compute measured.
//
//   program_accuracy CPU_NVCC CSV    the CSV is from measure_programs.sh
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "experiments/study/errors.h"
#include "src/common/errors.h"
#include "src/common/process.h"

namespace {

// The columns of the measured file, and of the profile's.
enum Measured { PROGRAM, KERNEL, NANOSECONDS, PASSES, SECTORS, BLOCKS };
enum Predicted { OUR_KERNEL, OUR_BLOCKS, OUR_PASSES, OUR_SECTORS, OUR_SECONDS };

bool is_solution(const std::string& path) { return contains(path, "/solutions/"); }

std::vector<Row> profile_of(const std::string& cpu_nvcc, const std::string& source) {
  const ScratchFolder work;
  Row build{cpu_nvcc, "-O1", "--extended-lambda", "--profile", source, "-o", work / "program"};
  Row run{"env", "CPU_NVCC_COUNTS=" + work / "counts", work / "program"};
  if (is_solution(source)) {
    build.insert(build.end(), {"-Ihomework", "-I.", "homework/driver/one_run.cpp"});
    run.insert(run.begin() + 1, "CPU_NVCC_CHECK=limits");
    run.emplace_back("4096");
  }
  for (const Row& command : {build, run}) {
    const Ending ending = run_command({command, Output::captured});
    if (!ending.succeeded()) throw RunError(source + " failed:\n" + ending.output);
  }
  return rows_of(work / "counts");
}

struct Score {
  Errors passes, sectors, seconds;
};

void compare(const Row& ours, const Row& measured, Score& score) {
  const auto add = [](Errors& errors, double predicted, double real) {
    errors.add(predicted, real);
    return format("%+.1f%%", 100 * errors.values.back());
  };
  // The profiler counts a few passes for every warp, even in a kernel with no shared memory.
  const double passes = std::stod(ours.at(OUR_PASSES));
  const double sectors = std::stod(measured.at(SECTORS));
  const bool is_timed = is_solution(measured.at(PROGRAM)) && ours.at(OUR_SECONDS) != "unknown";
  const std::string errors[] = {
      passes > 0 ? add(score.passes, passes, std::stod(measured.at(PASSES))) : "-",
      add(score.sectors, 1 + std::stod(ours.at(OUR_SECTORS)), 1 + sectors),
      is_timed ? add(score.seconds, 1e9 * std::stod(ours.at(OUR_SECONDS)),
                     std::stod(measured.at(NANOSECONDS)))
               : "-"};
  std::printf("%-32s %-28s %8s %8s %8s\n", base_name(measured.at(PROGRAM)).c_str(),
              measured.at(KERNEL).c_str(), errors[0].c_str(), errors[1].c_str(), errors[2].c_str());
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  return exit_status_of([&] {
    if (argc != 3) throw UsageError("give cpu-nvcc and a CSV. See make profile-programs.");
    std::map<std::string, std::vector<Row>> launches;  // by program
    for (const Row& row : rows_of(argv[2])) launches[row.at(PROGRAM)].push_back(row);

    std::printf("%-32s %-28s %8s %8s %8s\n", "program", "kernel", "passes", "sectors", "time");
    Score score;
    for (const auto& [program, measured] : launches) {
      for (const Row& ours : profile_of(argv[1], program)) {
        const auto same = std::find_if(measured.begin(), measured.end(), [&](const Row& row) {
          return row.at(KERNEL) == ours.at(OUR_KERNEL) && row.at(BLOCKS) == ours.at(OUR_BLOCKS);
        });
        if (same == measured.end())
          throw RunError(program + ": " + ours.at(OUR_KERNEL) + " was not measured.");
        compare(ours, *same, score);
      }
    }
    std::printf("median and worst: passes %s, sectors %s, time %s\n",
                score.passes.median_and_worst().c_str(), score.sectors.median_and_worst().c_str(),
                score.seconds.median_and_worst().c_str());
    return 0;
  });
}
