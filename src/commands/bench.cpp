// scripts/bench.sh and scripts/plot/ladder.gp

#include "src/plots/bench.h"

#include <cstdio>

#include "src/commands/command.h"
#include "src/commands/usage.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/process.h"
#include "src/common/sizes.h"
#include "src/common/text.h"
#include "src/harness/blocks.h"
#include "src/plots/drawing.h"

namespace {

constexpr const char* BENCH_USAGE = R"(Usage: scripts/bench.sh [OPTION...]      (or: make bench)

Checks and times every kernel in one process, with the largest block. Prints tables of speed, of
speed beside cuBLAS and of error, and writes plots/ladder.csv and the ladder's pictures.

  --window FIRST:LAST   sizes summarised by their geometric mean (1580:1620)
  --sizes N,N,...       sizes shown one by one (256,512,1024,2048,4096,8192)
  --kernels LIST        (all)
  --type, --fill, --device, --pad   as for matmul32
)";

constexpr const char* LADDER_USAGE =
    R"(Usage: gnuplot -c scripts/plot/ladder.gp CSV FOLDER [PEAK_GFLOPS]

Draws what the executables print with --csv, as PNG and SVG in FOLDER:

  ladder          a bar for each kernel: its mean speed over the run of neighbouring sizes
  ladder-window   the curves over those sizes
  ladder-sizes    the curves over the other sizes

PEAK_GFLOPS, if above 0, is drawn as the limit of the card's FP32 units.
)";

using Options = std::map<std::string, std::string>;

Options parse_options(const Arguments& words) {
  Options options;
  for (size_t i = 0; i < words.size(); i += 2) {
    if (!is_one_of(words[i], "--window --sizes --kernels --type --fill --device --pad")) {
      throw UsageError("\"" + words[i] + "\" is not an option. See --help.");
    }
    if (i + 1 == words.size()) throw UsageError(words[i] + " needs a value. See --help.");
    options[words[i]] = words[i + 1];
  }
  return options;
}

Window parse_window(const std::string& text) {
  const Arguments ends = split(text, ':');
  if (ends.size() != 2 || !whole_number(ends[0]) || !whole_number(ends[1])) {
    throw UsageError("--window takes FIRST:LAST, not \"" + text + "\".");
  }
  const std::vector<Shape> shapes = parse_sizes({text}, 1);
  return {shapes.front().n, shapes.back().n};
}

// Runs the executable with the largest block, with those of the options that are its own.
int run_matmul(Arguments words, const Options& options, const std::string& output) {
  const char* folder = std::getenv("MATMUL_BIN");
  words.insert(words.begin(), (folder != nullptr ? folder : project_root()) + "/matmul" +
                                  block_text(block_sizes().back()));
  for (const auto& [name, value] : options) {
    if (is_one_of(name, "--kernels --type --fill --device --pad"))
      words.insert(words.end(), {name, value});
  }
  return Process(words, "", output, false).wait();
}

Header facts_in(const std::string& description) {
  Header facts;
  for (const std::string& line : lines_of(description)) {
    facts[line.substr(0, line.find(':'))] = trimmed(line.substr(line.find(':') + 1));
  }
  // "global:block tuned:auto" becomes a value for --kernels.
  Arguments kernels = words_of(facts["kernels"]);
  for (std::string& kernel : kernels) kernel = split(kernel, ':')[0];
  facts["kernels"] = joined(kernels, ",");
  return facts;
}

void draw_ladder(const BenchRows& rows, const std::string& folder, double peak) {
  for (const BenchRow& row : rows) {
    if (row.wrong)
      notice(row.kernel + " was wrong at " + row.size() + ", so that point has no speed.");
  }
  const Pictures pictures = ladder_pictures(rows, peak);
  if (pictures.empty())
    throw RunError("no square product was right and timed, so there is nothing to draw.");
  Drawing drawing(folder);
  drawing.start(pictures);
  std::fputs(list_pictures(drawing.finish(), folder).c_str(), stdout);
}

int bench(const Arguments& words) {
  speak_as("bench.sh");
  if (asks_for_help(words)) return show_usage(BENCH_USAGE, 0);
  Options options = parse_options(words);
  options.emplace("--kernels", "all");
  const std::string type = options.emplace("--type", "float").first->second;
  const ScratchFolder work(check_writable("plots"));
  if (const int status = run_matmul({"--describe"}, options, work / "facts")) return status;
  Header facts = facts_in(read_file(work / "facts"));
  options["--kernels"] = facts["kernels"];

  const bool emulated = facts["emulated"] == "yes";
  options.emplace("--window", emulated ? "60:68" : "1580:1620");
  options.emplace("--sizes", emulated ? "32,128,256" : "256,512,1024,2048,4096,8192");
  const Window window = parse_window(options["--window"]);
  const double peak = emulated || type != "float" ? 0 : std::atof(facts["peak_gflops"].c_str());
  std::puts(emulated ? "On the CPU emulator: these times say nothing about any GPU."
                     : format("%s, CUDA %s, %s, block %d.", facts["gpu"].c_str(),
                              facts["toolkit"].c_str(), type.c_str(), block_sizes().back())
                           .c_str());

  const int status =
      run_matmul(words_of("--csv," + options["--window"] + "," + options["--sizes"], ","), options,
                 work / "csv");
  const BenchRows rows = parse_bench(read_file(work / "csv"));
  if (rows.empty()) return status;
  move_file(work / "csv", "plots/ladder.csv");
  std::puts(bench_tables(rows, window, peak).c_str());
  try {
    draw_ladder(rows, "plots", peak);
  } catch (const NoGnuplot&) {
    std::puts("There is no gnuplot here, so plots/ladder.csv is not drawn. make lab installs it.");
  }
  return status;
}

int ladder(const Arguments& words) {
  speak_as("ladder.gp");
  if (asks_for_help(words)) return show_usage(LADDER_USAGE, 0);
  if (words.size() < 2 || words.size() > 3) return show_usage(LADDER_USAGE, 2);
  const std::string peak = words.size() == 3 ? words[2] : "0";
  char* end = nullptr;
  const double limit = std::strtod(peak.c_str(), &end);
  if (*end != '\0' || !(limit >= 0 && limit < 1e12))
    throw UsageError("\"" + peak + "\" is not a number of GFLOP/s.");
  if (!path_exists(words[0])) throw RunError("cannot read " + words[0] + ". make bench writes it.");
  const BenchRows rows = parse_bench(read_file(words[0]));
  if (rows.empty()) throw RunError(words[0] + " is not what the executables print with --csv.");
  draw_ladder(rows, words[1], limit);
  return 0;
}

const Command bench_command("bench", "time every kernel beside cuBLAS", bench);
const Command ladder_command("ladder", "draw the benchmark's CSV", ladder);

}  // namespace
