#include "homework/grader/options.h"

#include <random>

#include "homework/driver/matrix.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/options.h"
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

constexpr long long SEEDS = 1000000000000000;

constexpr std::pair<const char*, bool> FROM_BASELINE[] = {{"fixed", false}, {"baseline", true}};

void set_seed(Options& options, const std::string& word) {
  if (word.empty()) return;
  const std::optional<long long> seed = whole_number(word);
  if (!seed || *seed > SEEDS) refuse_value("SEED", "the number that a grading has printed", word);
  options.seed = *seed;
  options.seed_is_given = true;
}

OptionTable public_options(Options& options) {
  Thresholds& at = options.thresholds;
  // clang-format off
  return {
      {"--sizes", "[LIST]", "the sizes to check before timing (make grade passes its list)",
       [&](Word list) { for (Word word : words_of(list)) options.sizes.push_back(size_from(word)); }},
      {"--size", "N", "the size to time, as the least of five runs (4096)",
       [&](Word word) { options.timed_size = size_from(word); }},
      {"--full", "SECONDS", "this fast gets all 25 points for speed (0.2)",
       [&](Word word) { at.full = seconds_from(word, "the time for full points"); }},
      {"--zero", "SECONDS", "this slow gets none of them (0.25)",
       [&](Word word) { at.zero = seconds_from(word, "the time for no points"); }},
      {"--bonus", "SECONDS", "faster than this gets 5 more (0.14)",
       [&](Word word) { at.bonus = seconds_from(word, "the time for the bonus"); }},
      {"--thresholds", "HOW", "fixed, or baseline to set those three from its time on this card",
       [&](Word word) { options.from_baseline = choose("THRESHOLDS", word, FROM_BASELINE); }},
      {"--time-limit", "SECONDS", "a run that takes longer has hung (60)",
       [&](Word word) { options.time_limit = seconds_from(word, "the time limit"); }},
      {"--seed", "[N]", "repeat the matrices of an earlier grading",
       [&](Word word) { set_seed(options, word); }},
      {"--unconfined", nullptr, "let the solution reach all that you can",
       [&](Word) { options.unconfined = true; }},
      {"--readable", "[DIR:...]", "more folders that a confined solution may read",
       [&](Word list) { options.readable = words_of(list, ":"); }},
  };
  // clang-format on
}

}  // namespace

std::string describe_options() {
  Options unused;
  return options_help(public_options(unused));
}

Options parse_options(const std::vector<std::string>& words) {
  Options options;
  std::random_device entropy;
  options.seed = std::uniform_int_distribution(1LL, SEEDS)(entropy);

  OptionTable table = public_options(options);
  const OptionTable for_make = {
      {"--solution", "FILE", "", [&](Word path) { options.solutions.push_back(path); }},
      {"--solutions", "LIST", "", [&](Word list) { options.solutions = words_of(list); }},
      {"--submissions", "[PATH]", "", [&](Word path) { options.submissions = path; }},
      {"--output", "PATH", "", [&](Word path) { options.output = path; }},
      {"--user", "[NAME]", "", [&](Word name) { options.user = name; }}};
  table.insert(table.end(), for_make.begin(), for_make.end());
  options.programs = read_options(words, table);
  if (const Thresholds& at = options.thresholds; at.full >= at.zero) {
    throw UsageError("the time for full points (" + at.full.text +
                     ") must be less than the time for no points (" + at.zero.text + ").");
  }
  return options;
}

}  // namespace homework
