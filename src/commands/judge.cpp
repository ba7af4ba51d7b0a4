#include "src/model/judge.h"

#include <cstdio>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/options.h"
#include "src/common/process.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/data/file_name.h"
#include "src/harness/options.h"
#include "src/model/counts.h"
#include "src/product/fingerprint.h"

namespace commands {
namespace {

const char* const MODEL_USAGE = R"(Usage: judge_model.sh [DIR [WINDOW_DIR...]]

Fits each file of a traced kernel in DIR (default data/reference) by itself, and predicts the files
of the same name in each WINDOW_DIR (default DIR/windows/*). Prints the median and the worst error
for each, beside those of a * n^3 fitted to the same file. Noisy times are left out.
A name with -sliceN added is predicted too, for that slice of the card.

Exit status: 0 every median is within 2% and every worst within 7%, 1 not so, 2 bad usage.)";

const char* const SECTORS_USAGE = R"(Usage: check_sectors.sh [FIRST:LAST [KERNELS]]

Profiles each kernel (default global,shared) with each block at each size (default 1600:1608),
and prints Nsight Compute's sectors for each global load beside --explain's.
It needs a GPU, built executables, ncu (or NCU=PATH) and the right to read the GPU's counters.

Exit status: 0 all within 2%, 1 some are not or the run failed, 2 bad usage.)";

// Shared.H100-slice14.32 gives Shared.H100.32.
std::string without_slice(const std::string& path) {
  const std::optional<data::FileName> name = data::parse_file_name(path);
  const std::string slice = name ? data::settings_in(name->device)["slice"] : "";
  return slice.empty() ? base_name(path) : replaced(base_name(path), "-slice" + slice, "");
}

int judge_windows(const Arguments& words) {
  speak_as("judge_model.sh");
  if (asks_for_help(words)) return std::puts(MODEL_USAGE) < 0;
  for (const std::string& word : words) {
    if (!is_folder(word)) throw UsageError(word + " is not a folder. See --help.");
  }
  const std::string folder = words.empty() ? project_root() + "/data/reference" : words[0];
  Arguments others(words.begin() + !words.empty(), words.end());
  if (others.empty() && is_folder(folder + "/windows")) others = list_folder(folder + "/windows");

  std::vector<data::Series> all;
  for (const std::string& path : list_folder(folder)) {
    if (data::parse_file_name(path)) all.push_back(data::read_series(path));
  }
  sort_stably(all);
  model::ModelTrial trial;
  for (const data::Series& series : all) {
    std::vector<data::Series> windows;
    for (const std::string& other : others) {
      for (const std::string& path : is_folder(other) ? list_folder(other) : Arguments()) {
        if (without_slice(path) == base_name(series.path))
          windows.push_back(data::read_series(path));
      }
    }
    if (!windows.empty() && model::why_not_traced(series).empty())
      model::judge_model(trial, series, windows);
  }
  if (trial.rows == 0) {
    throw RunError("no traced kernel's file in " + folder +
                   " has a namesake in the other folders.");
  }
  std::printf("%55s %15s\n%-28s %-10s  median   worst  median   worst\n%s", "model", "n^3",
              "series", "sizes", trial.text.c_str());
  return trial.passed ? 0 : 1;
}

// After the sizes and the kernels, check_sectors.sh gives ncu's files, each named by its block.
int judge_profiles(const Arguments& words) {
  speak_as("check_sectors.sh");
  if (words.size() < 3) return std::puts(SECTORS_USAGE) < 0;
  model::ModelTrial trial;
  for (const std::string& path : Arguments(words.begin() + 2, words.end())) {
    const int block = data::parse_block(base_name(path)).value_or(0);
    const harness::Options options =
        harness::parse_options({words[0], "--kernels", words[1]}, block);
    for (const Kernel* kernel : options.kernels) {
      if (kernel->traced == nullptr) continue;
      data::Series run;
      run.header = {{"kernel", kernel->name},
                    {"fingerprint", fingerprint_of(*kernel)},
                    {"block", kernel->traced(block).own_tiles ? "auto" : std::to_string(block)}};
      for (const Shape& shape : options.shapes) run.points.emplace_back().n = shape.n;
      model::judge_sectors(trial, run, read_file(path));
    }
  }
  if (trial.rows == 0) throw UsageError("none of " + words[1] + " can be traced.");
  std::printf("kernel       block      n    traced  profiled difference\n%s", trial.text.c_str());
  std::printf("The worst of %d differences is %.3f%%; %.0f%% is allowed.\n", trial.rows,
              100 * trial.worst, 100 * model::SECTOR_TOLERANCE);
  return trial.passed ? 0 : 1;
}

const Command MODEL("judge-model", "measure the model's errors on other sweeps", judge_windows);
const Command SECTORS("judge-sectors", "hold counted sectors against ncu's", judge_profiles);

}  // namespace

}  // namespace commands
