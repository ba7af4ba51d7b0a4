// scripts/bench.sh

#include "src/plots/bench.h"

#include <algorithm>
#include <cstdio>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/options.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/plots/drawing.h"
#include "src/product/blocks.h"
#include "src/product/sizes.h"

namespace commands {
namespace {

constexpr const char* BENCH_USAGE = R"(Usage: scripts/bench.sh [OPTION...]      (or: make bench)

Checks and times kernels beside cuBLAS, with the largest block. Prints tables of speed, of speed over
the faster of cublas and cublaslt, and of error. With no option but --device it has four parts, each
of them one process:

  ladder   every kernel, at the lab's sizes and from 256 to 8192      plots/ladder.csv
  small    tuned, tensor, cublas and cublaslt from 64 to 1000         plots/ladder-small.csv
  shapes   the same four on thin and deep shapes                      plots/ladder-shapes.csv
  double   the same four in double                                    plots/ladder-double.csv

Where there is gnuplot, pictures are drawn beside those files. With options it runs one part:

)";

using Options = std::map<std::string, std::string>;

constexpr const char* PASSED_ON = "--kernels --type --fill --device --pad";

// The CSV lacks the card's limits, which are needed to draw it later on another machine.
constexpr const char* CARD_FILE = "card.txt";

// Each part's defaults.
const std::map<std::string, Options> PARTS = {
    {"ladder", {{"--window", "1580:1620"}, {"--sizes", "256,512,1024,2048,4096,8192"}}},
    {"small", {{"--window", "64:1000:13"}, {"--sizes", "128,256,512,768"}}},
    {"shapes",
     {{"--sizes",
       "4096x1x4096,1x4096x4096,4096x4096x1,4096x16x4096,4096x64x4096,64x4096x4096,"
       "4096x4096x64,128x128x16384,16x16x16384,16384x32x32"}}},
    {"double", {{"--window", "1580:1620"}, {"--sizes", "4096"}, {"--type", "double"}}}};
const Options ON_THE_EMULATOR = {{"--window", "60:68"}, {"--sizes", "32,128,256"}};

std::string stem_of(const std::string& part) { return part == "ladder" ? part : "ladder-" + part; }

std::string part_saved_in(const std::string& path) {
  for (const auto& [part, defaults] : PARTS) {
    if (base_name(path) == stem_of(part) + ".csv") return part;
  }
  return "ladder";
}

plots::Window parse_window(const std::string& text) {
  if (text.empty()) return {};
  if (!contains(text, ":") || text.find_first_not_of("0123456789:") != std::string::npos) {
    throw UsageError("--window takes FIRST:LAST, not \"" + text + "\".");
  }
  const std::vector<Shape> shapes = parse_sizes({text}, 1);
  return {shapes.front().n, shapes.back().n, shapes.size() > 1 ? shapes[1].n - shapes[0].n : 1};
}

// Each value is kept as typed.
OptionTable table_for(Options& options) {
  const auto kept = [&options](const char* name, const char* value, const char* help) {
    return Option{name, value, help, [&options, name](Word word) { options[name] = word; }};
  };
  return {kept("--part", "NAME", "(ladder, or with --shapes or --vectors, shapes)"),
          kept("--window", "FIRST:LAST[:STEP]",
               "sizes summarised by their geometric mean and their worst"),
          kept("--sizes", "LIST", "sizes and shapes shown one by one, such as 4096,4096x1x4096"),
          kept("--shapes", "N",
               "N random shapes, with one or two sides from 1 to 256 and the rest\n"
               "from 2000 to 20000; a matrix can take 1.6 GB"),
          kept("--vectors", "N",
               "N random matrices of such long sides times a vector, and the mirrors"),
          kept("--seed", "N", "for those shapes (1)"),
          kept("--kernels", "LIST", "as for matmul32"),
          kept("--type", "TYPE", "as for matmul32"),
          kept("--fill", "KIND", "as for matmul32"),
          kept("--device", "N|cpu", "as for matmul32"),
          kept("--pad", "N", "as for matmul32"),
          kept("--from", "CSV", "measure nothing: the tables and pictures of such a file")};
}

Options parse_options(const Arguments& words) {
  Options options;
  read_only_options(words, table_for(options));
  if (options.count("--part") > 0 && PARTS.count(options["--part"]) == 0) {
    throw UsageError("--part takes ladder, small, shapes or double.");
  }
  if (options.count("--sizes") > 0) parse_sizes(words_of(options["--sizes"], ","), 1);
  if (options.count("--seed") > options.count("--shapes") + options.count("--vectors")) {
    throw UsageError("--seed goes with --shapes N or --vectors N.");
  }
  for (const auto& [name, seeded] : {std::pair{"--shapes", &plots::seeded_shapes},
                                     std::pair{"--vectors", &plots::seeded_vectors}}) {
    if (options.count(name) == 0) continue;
    options.emplace("--part", "shapes");
    options.emplace("--seed", "1");
    const int count = number_between(name, options[name], 1, 1000);
    const int seed = number_between("--seed", options["--seed"], 0, 999999999);
    options["--sizes"] += "," + joined(seeded(count, seed), ",");
  }
  return options;
}

// Runs the executable with the largest block, with those of the options that are its own.
int run_matmul(Arguments words, const Options& options, const std::string& output) {
  const char* folder = std::getenv("MATMUL_BIN");
  words.insert(words.begin(), (folder != nullptr ? folder : project_root()) + "/matmul" +
                                  block_text(block_sizes().back()));
  for (const auto& [name, value] : options) {
    if (is_one_of(name, PASSED_ON)) words.insert(words.end(), {name, value});
  }
  return run_command({words, output.empty() ? Output::shown : Output::to_file, output})
      .shell_status();
}

data::Header facts_in(const std::string& description) {
  data::Header facts;
  for (const std::string& line : lines_of(description)) {
    facts[line.substr(0, line.find(':'))] = trimmed(line.substr(line.find(':') + 1));
  }
  return facts;
}

// From "global:block tuned:auto", a value for --kernels.
std::string kernels_in(const std::string& described, bool fast_only) {
  Arguments kernels;
  for (const std::string& word : words_of(described)) {
    const std::string kernel = split(word, ':')[0];
    if (!fast_only || is_one_of(kernel, "tuned tensor cublas cublaslt")) kernels.push_back(kernel);
  }
  return joined(kernels, ",");
}

plots::BenchRows read_rows(const std::string& path) {
  if (!path_exists(path)) throw RunError("cannot read " + path + ". make bench writes it.");
  plots::BenchRows rows = plots::parse_bench(read_file(path));
  if (rows.empty()) throw RunError(path + " is not what the executables print with --csv.");
  return rows;
}

// What the ladder part saved beside that CSV, if it is of the same device.
data::Header facts_beside(const std::string& csv, const plots::BenchRows& rows) {
  const std::string path = csv.substr(0, csv.rfind('/') + 1) + CARD_FILE;
  data::Header facts = facts_in(path_exists(path) ? read_file(path) : "");
  return facts["device"] == rows[0].device ? facts : data::Header{};
}

// The limit of the FP32 units, or 0 where it is unknown or says nothing.
double peak_for(const plots::BenchRows& rows, data::Header facts) {
  return rows[0].type == "float" ? std::max(0.0, std::atof(facts["peak_gflops"].c_str())) : 0;
}

// The window of a saved run. The small part's usual sizes are too far apart to be found.
plots::Window window_in(const plots::BenchRows& rows, const std::string& part) {
  const plots::Window usual = parse_window(PARTS.at("small").at("--window"));
  const auto is_usual = [&](const plots::BenchRow& row) { return usual.holds(row); };
  const size_t count = std::count_if(rows.begin(), rows.end(), is_usual);
  return part == "small" && 2 * count > rows.size() ? usual : plots::find_window(rows);
}

// Shapes give no picture.
void draw(const plots::BenchRows& rows, const std::string& part, plots::Window window, double peak,
          const data::Header& facts) {
  for (const plots::BenchRow& row : rows) {
    if (row.wrong)
      notice(row.kernel + " was wrong at " + row.size() + ", so that point has no speed.");
  }
  plots::Pictures pictures =
      part == "ladder" ? plots::ladder_pictures(rows, peak)
                       : plots::Pictures{plots::window_picture(rows, window, stem_of(part))};
  if (pictures.empty() || pictures[0].curves.empty()) return;
  if (part == "ladder") {
    const plots::Picture roofline = plots::roofline_picture(rows, facts);
    if (!roofline.curves.empty()) pictures.push_back(roofline);
  }
  plots::Drawing drawing("plots");
  drawing.start(pictures);
  std::fputs(plots::list_pictures(drawing.finish(), "plots").c_str(), stdout);
}

void show(const plots::BenchRows& rows, const std::string& part, plots::Window window,
          const data::Header& facts) {
  const double peak = peak_for(rows, facts);
  std::puts(plots::bench_tables(rows, window, peak).c_str());
  try {
    draw(rows, part, window, peak, facts);
  } catch (const plots::NoGnuplot&) {
    std::printf("There is no gnuplot here, so plots/%s.csv is not drawn. make lab installs it.\n",
                stem_of(part).c_str());
  }
}

// The exit status of the executable. Sets `has_cublas`.
int run_part(const std::string& part, Options options, bool& has_cublas) {
  const bool chose_kernels = !options.emplace("--kernels", "all").second;
  Options defaults = PARTS.at(part);
  const std::string type =
      options.emplace("--type", defaults.emplace("--type", "float").first->second).first->second;
  const ScratchFolder work(plots::check_writable("plots"));
  if (const int status = run_matmul({"--describe"}, options, work / "facts")) return status;
  data::Header facts = facts_in(read_file(work / "facts"));
  options["--kernels"] = kernels_in(facts["kernels"], part != "ladder" && !chose_kernels);
  has_cublas = contains(options["--kernels"], "cublas");

  const bool emulated = facts["emulated"] == "yes";
  if (emulated && part != "shapes") defaults = ON_THE_EMULATOR;
  options.merge(defaults);
  const plots::Window window = parse_window(options["--window"]);
  if (emulated) {
    std::puts("On the CPU emulator: these times say nothing about any GPU.");
  } else {
    std::printf("%s, CUDA %s, %s, block %d.\n", facts["gpu"].c_str(), facts["toolkit"].c_str(),
                type.c_str(), block_sizes().back());
  }
  const int status =
      run_matmul(words_of("--csv," + options["--window"] + "," + options["--sizes"], ","), options,
                 work / "csv");
  const plots::BenchRows rows = plots::parse_bench(read_file(work / "csv"));
  if (rows.empty()) return status;
  move_file(work / "csv", "plots/" + stem_of(part) + ".csv");
  if (part == "ladder") {
    facts["pad"] = options.emplace("--pad", "1").first->second;
    put_file(std::string("plots/") + CARD_FILE,
             read_file(work / "facts") + "pad: " + facts["pad"] + "\n");
  }
  show(rows, part, window, facts);
  return status;
}

int bench(const Arguments& words) {
  speak_as("bench.sh");
  Options options;
  if (asks_for_help(words)) return show_usage(BENCH_USAGE + options_help(table_for(options)), 0);
  options = parse_options(words);
  if (options.count("--from") > 0) {
    const plots::BenchRows rows = read_rows(options["--from"]);
    const std::string part =
        options.emplace("--part", part_saved_in(options["--from"])).first->second;
    const plots::Window window =
        options.count("--window") > 0 ? parse_window(options["--window"]) : window_in(rows, part);
    std::printf("%s%s, %s.\n", rows[0].device.c_str(),
                starts_with(rows[0].device, "CPU") ? " (emulated)" : "", rows[0].type.c_str());
    show(rows, part, window, facts_beside(options["--from"], rows));
    return 0;
  }
  const bool runs_all = options.size() == options.count("--device");
  bool has_cublas = false;
  options.emplace("--part", "ladder");
  int status = run_part(options["--part"], options, has_cublas);
  if (!runs_all || status == 2) return status;
  if (!has_cublas) {
    std::puts("The small, thin and double parts are held against cuBLAS, which does not run here.");
    return status;
  }
  for (const char* part : {"small", "shapes", "double"}) {
    std::printf("\n== %s\n", part);
    status = std::max(status, run_part(part, options, has_cublas));
  }
  return status;
}

const Command bench_command("bench", "time every kernel beside cuBLAS", bench);

}  // namespace

}  // namespace commands
