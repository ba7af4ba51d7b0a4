// gnuplot plot.gp and scripts/plot.sh

#include <cstdio>

#include "src/commands/command.h"
#include "src/common/process.h"
#include "src/plots/alignment.h"
#include "src/plots/drawing.h"
#include "src/plots/plan.h"

namespace commands {
namespace {

constexpr const char* PLOT_USAGE =
    R"(Usage: gnuplot -c plot.gp [DIR [dumb] [NAME,...]] [--into FOLDER] [--few] [--pick NAME]
       (scripts/plot.sh and matmul-plot take the same arguments)

Draws every view of the data files in DIR (default: data), as PNG and SVG.

  dumb            Draw the main views in the terminal, and write no files.
%s
Exit status: 0 all drawn, 1 a file could not be read or written, 2 bad usage.
)";

int plot(const Arguments& words) {
  speak_as("plot.gp");
  const data::Request request = data::parse_request(words);
  if (request.help) {
    std::printf(PLOT_USAGE, data::REQUEST_HELP);
    return 0;
  }
  data::Chosen chosen = data::read_devices(request);
  if (request.dumb) {
    plots::draw_in_terminal(plots::plan_pictures(chosen.devices, request));
  } else {
    plots::Drawing drawing(request.into);
    drawing.start(plots::plan_pictures(chosen.devices, request));
    drawing.start(plots::plan_alignment(plots::read_wide_sweeps(chosen, request), request));
    if (!request.few) drawing.start(plots::plan_models(chosen.devices, request));
    std::fputs(plots::list_pictures(drawing.finish(), request.into).c_str(), stdout);
  }
  chosen.finish();
  return 0;
}

const Command command("plot", "check a folder of data files, and have plot.gp draw them", plot);

}  // namespace

}  // namespace commands
