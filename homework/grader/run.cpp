#include "homework/grader/run.h"

#include <algorithm>
#include <csignal>
#include <map>

#include "src/common/format.h"
#include "src/common/sizes.h"

namespace homework {
namespace {

std::string signal_name(int signal) {
  const std::map<int, std::string> names = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
      {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  return names.count(signal) != 0 ? names.at(signal) : "signal " + std::to_string(signal);
}

}  // namespace

Run::Run(const Ending& ending, const std::string& time_limit) : lines(split(ending.output, '\n')) {
  if (lines.size() > 1 && lines.back().empty()) lines.pop_back();
  seconds = split(printed("matmul_optimal took "), ' ')[0];
  if (ending.timed_out) {
    reason = "it hung, and was stopped after " + time_limit + " s";
  } else if (ending.signal != 0) {
    reason = "it crashed with " + signal_name(ending.signal);
  } else if (ending.status != 0 && !printed("Wrong: ").empty()) {
    reason = "the product is wrong: " + printed("Wrong: ");
  } else if (ending.status != 0) {
    reason = "it failed with status " + std::to_string(ending.status) + ": " + lines.back();
  } else if (seconds.empty() || std::count(lines.begin(), lines.end(), "Correct") == 0) {
    reason = "it ended the program before its product was checked";
  }
}

std::string Run::printed(const std::string& words) const {
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    if (const auto at = line->find(words); at != line->npos) return line->substr(at + words.size());
  }
  return "";
}

bool quicker(const Run& one, const Run& other) {
  return std::atof(one.seconds.c_str()) < std::atof(other.seconds.c_str());
}

std::string describe_score(double seconds, const Thresholds& at) {
  const double share = (1 / seconds - 1 / at.zero) / (1 / at.full - 1 / at.zero);
  const double speed = 25 * std::clamp(share, 0.0, 1.0);
  const int bonus = seconds < at.bonus ? 5 : 0;
  return format(
      "Correct: 25\nSpeed: %.4g of 25 (all at %s sec or less, none at %s or more)\n"
      "Bonus: %d of 5 (under %s sec)\nScore: %.4g points",
      speed, at.full.text.c_str(), at.zero.text.c_str(), bonus, at.bonus.text.c_str(),
      25 + speed + bonus);
}

}  // namespace homework
