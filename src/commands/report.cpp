#include <cstdio>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/notice.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/model/timed_kernel.h"
#include "src/plots/alignment.h"
#include "src/plots/drawing.h"
#include "src/plots/plan.h"
#include "src/report/page.h"
#include "src/report/sweep_shape.h"

namespace commands {
namespace {

const char* const REPORT_USAGE =
    R"(Usage: report.sh [DIR [NAME,...]] [--into FOLDER] [--few] [--pick NAME]

Draws the data files in DIR (default: data) as plot.gp does, and writes report.html beside
the pictures: findings, an explorer of tiles and loads, charts, and a comparison of GPUs.

%s
Exit status: 0 all done, 1 something is missing from the page or it could not be written,
2 bad usage.
)";

// Says which curves are stale, and which the explorer lacks. A faulty kernel makes the exit
// status 1.
int trace_all(const data::Devices& devices) {
  std::vector<const data::Series*> wanted;
  for (const data::Device& device : devices) {
    for (const data::Series& series : device.series) {
      const bool should_be_there = series.is_lab_kernel() || model::why_not_traced(series).empty();
      if (device.has_own_views && !device.is_published() && should_be_there)
        wanted.push_back(&series);
    }
  }
  model::trace_ahead(wanted);
  for (const data::Device& device : devices) {
    for (const data::Series& series : device.series) {
      if (model::is_stale(series, device) && model::why_not_traced(series).empty())
        notice(printable(series.path) + " is stale: its kernel has been edited. Collect it again.");
    }
  }
  int status = 0;
  for (const data::Series* series : wanted) {
    const std::string reason = report::why_not_explored(*series);
    if (!reason.empty()) notice(printable(series->path) + " is not in the explorer: " + reason);
    if (starts_with(reason, "it cannot be traced")) status = 1;
  }
  return status;
}

int report(const Arguments& words) {
  speak_as("report.sh");
  const data::Request request = data::parse_request(words);
  if (request.help) return std::printf(REPORT_USAGE, data::REQUEST_HELP) < 0;
  if (request.dumb) {
    throw UsageError("a report is a web page. For the terminal: gnuplot -c plot.gp " +
                     request.folder + " dumb");
  }
  data::Chosen chosen = data::read_devices(request);
  plots::Drawing drawing(request.into);
  drawing.start(plots::plan_pictures(chosen.devices, request));
  const data::Devices wide = plots::read_wide_sweeps(chosen, request);
  drawing.start(plots::plan_alignment(wide, request));
  const int status = trace_all(chosen.devices);
  if (!request.few) drawing.start(plots::plan_models(chosen.devices, request));
  const std::string page = report::page_of(chosen.devices, wide);
  const plots::Pictures pictures = drawing.finish();
  const std::string path = request.into + (ends_with(request.into, "/") ? "" : "/") + "report.html";
  put_file(path, page);
  std::printf("%sOpen %s\n", plots::list_pictures(pictures, request.into).c_str(), path.c_str());
  chosen.finish();
  return status;
}

const Command REPORT("report", "draw the plots, and write a page of findings", report);

}  // namespace

}  // namespace commands
