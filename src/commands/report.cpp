#include <cstdio>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/notice.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/plots/drawing.h"
#include "src/plots/plan.h"
#include "src/report/findings.h"
#include "src/report/page.h"

namespace {

const char* const USAGE = R"(Usage: report.sh [DIR [NAME,...]] [--into FOLDER]

Draws the data files in DIR (default: data) as plot.gp does, and writes report.html beside
the pictures: findings, an explorer of tiles and loads, the plots, and a comparison of GPUs.

%s
Exit status: 0 all done, 1 something is missing from the page or it could not be written,
2 bad usage.
)";

// Says which curves the explorer lacks. A faulty kernel makes the exit status 1.
int trace_all(const Devices& devices) {
  int status = 0;
  for (const Device& device : devices) {
    for (const Series& series : device.series) {
      if (!device.has_own_views || (!series.is_lab_kernel() && !why_not_traced(series).empty()))
        continue;
      const std::string reason = why_not_explored(series);
      if (!reason.empty()) notice(printable(series.path) + " is not in the explorer: " + reason);
      if (starts_with(reason, "it cannot be traced")) status = 1;
    }
  }
  return status;
}

int report(const Arguments& words) {
  speak_as("report.sh");
  const Request request = parse_request(words);
  if (request.help) return std::printf(USAGE, REQUEST_HELP) < 0;
  if (request.dumb) {
    throw UsageError("a report is a web page. For the terminal: gnuplot -c plot.gp " +
                     request.folder + " dumb");
  }
  const Chosen chosen = read_devices(request);
  Drawing drawing(request.into, true);
  drawing.start(plan_pictures(chosen.devices, request));
  drawing.start(plan_models(chosen.devices, request));
  const int status = trace_all(chosen.devices);
  const Pictures pictures = drawing.finish();
  const std::string path = request.into + (ends_with(request.into, "/") ? "" : "/") + "report.html";
  put_file(path, page_of(chosen.devices, pictures));
  std::printf("%sOpen %s\n", list_pictures(pictures, request.into).c_str(), path.c_str());
  chosen.finish();
  return status;
}

const Command COMMAND("report", "draw the plots, and write a page of findings", report);

}  // namespace
