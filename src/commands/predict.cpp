#include <cstdio>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/options.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/model/model.h"
#include "src/model/timed_kernel.h"
#include "src/product/sizes.h"

namespace commands {
namespace {

const char* const PREDICT_USAGE = R"(Usage: predict.sh FILE FIRST:LAST[:STEP]... [--sms N]
       predict.sh FILE --details [--sms N]

Fits a model to the times in FILE alone, and prints "size seconds" for each size asked for.
The seconds are predictions. Where the model fits FILE badly, standard error says so.

%s
Exit status: 0 success, 1 FILE cannot be modelled, 2 bad usage.
)";

int predict(const Arguments& words) {
  speak_as("predict.sh");
  bool details = false;
  int sms = 0;
  const OptionTable table = {
      {"--details", nullptr,
       "For FILE's own sizes: measured, predicted, the residual and each cause's seconds.",
       [&](Word) { details = true; }},
      {"--sms", "N",
       "Predict for N multiprocessors of FILE's card: a slice of it. With --details, or if\n"
       "FILE has no \"# multiprocessors:\" line, N is the number that FILE was measured on.",
       [&](Word word) { sms = number_between("--sms", word, 1, 9999); }}};
  if (asks_for_help(words))
    return show_usage(format(PREDICT_USAGE, options_help(table).c_str()), 0);
  Arguments ranges = read_options(words, table);
  const std::string file = ranges.empty() ? "" : ranges[0];
  if (!ranges.empty()) ranges.erase(ranges.begin());
  for (const std::string& range : ranges) {
    if (range.find_first_not_of("0123456789:") == std::string::npos) continue;
    throw UsageError("\"" + range + "\" is not a range such as 2000:2040.");
  }
  if (file.empty() || details != ranges.empty()) {
    throw UsageError(
        "give a data file, and either a range such as 2000:2040 or --details. See --help.");
  }

  data::Series series = data::read_series(file);
  const std::vector<Shape> shapes = parse_sizes(ranges, series.pad());
  if (sms > 0 && (details || series.multiprocessors() == 0)) {
    series.header["multiprocessors"] = std::to_string(sms);
  }
  const model::Model model(series);
  if (details) std::fputs(model.details().c_str(), stdout);
  for (const Shape& shape : shapes)
    std::printf("%d %.6e\n", shape.n, model.at(shape.n, sms).seconds);
  if (model::timed_kernel(series).version == model::Version::stale)
    notice(file + " is stale: these times are of the kernel as it was before your edit.");
  if (!model.errors.good()) {
    notice(format(
        "the model fits %s poorly (median error %.1f%%, worst %.1f%%), so do not trust it there.",
        file.c_str(), 100 * model.errors.median, 100 * model.errors.worst));
  }
  return 0;
}

const Command PREDICT("predict", "fit the model to a data file, and predict other sizes", predict);

}  // namespace

}  // namespace commands
