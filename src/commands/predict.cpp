#include <cstdio>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/model/model.h"
#include "src/product/sizes.h"

namespace commands {
namespace {

const char* const USAGE = R"(Usage: predict.sh FILE FIRST:LAST[:STEP]... [--sms N]
       predict.sh FILE --details [--sms N]

Fits a model to the times in FILE alone, and prints "size seconds" for each size asked for.
The seconds are predictions. Where the model fits FILE badly, standard error says so.

  --details   For FILE's own sizes: measured, predicted, the residual and each cause's seconds.
  --sms N     Predict for N multiprocessors of FILE's card: a slice of it. With --details, or if
              FILE has no "# multiprocessors:" line, N is the number that FILE was measured on.

Exit status: 0 success, 1 FILE cannot be modelled, 2 bad usage.)";

int multiprocessors_in(const std::string& word) {
  const long long count = whole_number(word).value_or(0);
  if (count >= 1 && count <= 9999) return count;
  throw UsageError("--sms takes a number from 1 to 9999, not \"" + word + "\".");
}

int predict(const Arguments& words) {
  speak_as("predict.sh");
  std::string file;
  Arguments ranges;
  bool details = false;
  int sms = 0;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--help") return std::puts(USAGE) < 0;
    if (*word == "--details") {
      details = true;
    } else if (*word == "--sms") {
      sms = multiprocessors_in(word + 1 == words.end() ? "" : *++word);
    } else if (starts_with(*word, "--")) {
      throw UsageError("unknown option " + *word + ". See --help.");
    } else if (file.empty()) {
      file = *word;
    } else if (word->find_first_not_of("0123456789:") == std::string::npos) {
      ranges.push_back(*word);
    } else {
      throw UsageError("\"" + *word + "\" is not a range such as 2000:2040.");
    }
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
  if (!model.errors.good()) {
    notice(format(
        "the model fits %s poorly (median error %.1f%%, worst %.1f%%), so do not trust it there.",
        file.c_str(), 100 * model.errors.median, 100 * model.errors.worst));
  }
  return 0;
}

const Command COMMAND("predict", "fit the model to a data file, and predict other sizes", predict);

}  // namespace

}  // namespace commands
