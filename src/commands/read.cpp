// scripts/read_data.sh and scripts/compare.sh

#include <cstdio>

#include "src/commands/command.h"
#include "src/common/options.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/data/compare.h"
#include "src/data/data_file.h"

namespace commands {
namespace {

constexpr const char* READ_USAGE = R"(Usage: read_data.sh FILE
       read_data.sh --many FILE...

Prints a data file in format 1: every header key, then rows of
"n seconds spread samples gflops error status" in order of size. What the file does not say
is "unknown". Two-column files and files saved by a spreadsheet are read too.

  --many   Read several files. Each one's text follows the lines "# file: PATH" and
           "# device: NAME". A file that cannot be read is reported and left out.

Exit status: 0 all read, 1 a file cannot be read, 2 bad usage.
)";

constexpr const char* COMPARE_USAGE = R"(Usage: compare.sh FILE...

Prints a row for each size that all the files have: the size, the first file's seconds, and
for each other file its seconds, their ratio to the first's, and what the gap amounts to:

  beyond-noise    more than 1%, and more than three times the two points' combined spread
  within-noise    less than that
  noisy           one of the two points was unsteady
  noise-unknown   a file records no spread, and the gap is under 25%

All other lines start with #, so that gnuplot can plot the output.

Example: compare.sh data/Shared.QuadroK620.16 data/reference/Shared.H200.16

Exit status: 0 compared, 1 a file cannot be read or no size is shared, 2 bad usage.
)";

int read(const Arguments& words) {
  if (asks_for_help(words)) return show_usage(READ_USAGE, 0);
  bool many = false;
  const Arguments paths =
      read_options(words, {{"--many", nullptr, "", [&](Word) { many = true; }}});
  if (paths.empty() || (!many && paths.size() > 1)) return show_usage(READ_USAGE, 2);
  const std::vector<data::Series> all = data::read_each(paths);
  for (const data::Series& series : all) {
    if (many) std::printf("# file: %s\n# device: %s\n", series.path.c_str(), series.device.c_str());
    // Here a space follows every colon, so that a script can cut the lines at ": ".
    std::fputs(replaced(data::data_file_text(series), "# label:\n", "# label: \n").c_str(), stdout);
  }
  return all.size() == paths.size() ? 0 : 1;
}

int compare(const Arguments& words) {
  speak_as("compare.sh");
  if (asks_for_help(words)) return show_usage(COMPARE_USAGE, 0);
  const Arguments paths = read_options(words, {});
  if (paths.empty()) return show_usage(COMPARE_USAGE, 2);
  const std::vector<data::Series> all = data::read_each(paths);
  if (all.size() < paths.size()) return 1;
  std::fputs(data::comparison_table(all).c_str(), stdout);
  return 0;
}

const Command read_command("read", "print a data file in format 1", read);
const Command compare_command("compare", "set data files side by side", compare);

}  // namespace

}  // namespace commands
