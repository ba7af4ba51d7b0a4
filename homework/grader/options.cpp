#include "homework/grader/options.h"

#include "homework/driver/matrix.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

int size_from(const std::string& word) {
  const long long n = whole_number(word).value_or(0);
  if (n >= 1 && n <= MAX_N) return static_cast<int>(n);
  throw UsageError(format("\"%s\" is not a size from 1 to %d.", word.c_str(), MAX_N));
}

Seconds seconds_from(const std::string& word, const std::string& what) {
  const bool plain = split(word, '.').size() <= 2 && word.size() < 30;
  if (plain && whole_number(replaced(word, ".", "")) > 0) return {word};
  throw UsageError(what + " must be a positive number of seconds, such as 0.2, not \"" + word +
                   "\".");
}

void set(Options& options, const std::string& name, const std::string& value) {
  if (name == "--sizes") {
    for (const std::string& word : words_of(value)) options.sizes.push_back(size_from(word));
  } else if (name == "--size") {
    options.timed_size = size_from(value);
  } else if (name == "--full") {
    options.thresholds.full = seconds_from(value, "the time for full points");
  } else if (name == "--zero") {
    options.thresholds.zero = seconds_from(value, "the time for no points");
  } else if (name == "--bonus") {
    options.thresholds.bonus = seconds_from(value, "the time for the bonus");
  } else if (name == "--time-limit") {
    options.time_limit = seconds_from(value, "the time limit");
  } else if (name == "--thresholds") {
    if (!is_one_of(value, "fixed baseline")) {
      throw UsageError("THRESHOLDS is fixed or baseline, not \"" + value + "\".");
    }
    options.from_baseline = value == "baseline";
  } else if (name == "--submissions") {
    options.submissions = value;
  } else if (name == "--generator") {
    options.generator = value;
  } else if (name == "--solution") {
    options.solutions.push_back(value);
  } else if (name == "--solutions") {
    options.solutions = words_of(value);
  } else if (name == "--output") {
    options.output = value;
  } else {
    throw UsageError("\"" + name + "\" is not an option. See --help.");
  }
}

}  // namespace

Options parse_options(const std::vector<std::string>& words) {
  Options options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i][0] != '-') {
      options.programs.push_back(words[i]);
    } else if (++i < words.size()) {
      set(options, words[i - 1], words[i]);
    } else {
      throw UsageError(words.back() + " needs a value. See --help.");
    }
  }
  if (const Thresholds& at = options.thresholds; at.full >= at.zero) {
    throw UsageError("the time for full points (" + at.full.text +
                     ") must be less than the time for no points (" + at.zero.text + ").");
  }
  return options;
}

}  // namespace homework
