#include "homework/grader/timing.h"

#include <algorithm>

#include "homework/grader/parallel.h"
#include "homework/grader/score.h"
#include "src/common/format.h"

namespace homework {

std::vector<std::vector<Run>> time_in_turns(const std::vector<Built>& programs,
                                            const Judge& judge) {
  std::vector<std::vector<Run>> all(programs.size());
  // In turns, so that a change in the machine's load falls on all alike.
  for (std::size_t turn = 0; turn < RUNS * programs.size(); ++turn) {
    const std::size_t i = turn % programs.size();
    const Run& last = all[i].emplace_back(
        judge.runner.run(programs[i], judge.options.timed_size, judge.options.time_limit));
    if (!last.right()) throw RunError("no time for " + last.solution + ": " + last.reason);
  }
  for (std::vector<Run>& own : all) {
    std::sort(own.begin(), own.end(),
              [](const Run& a, const Run& b) { return a.seconds < b.seconds; });
  }
  return all;
}

Thresholds choose_thresholds(const Judge& judge) {
  const Options& options = judge.options;
  if (options.from_baseline && !(path_exists(BASELINE) && can_build(BASELINE, Target::gpu))) {
    throw RunError(
        format("THRESHOLDS=baseline needs nvcc and %s, which only instructors have.", BASELINE));
  }
  if (!path_exists(STARTER) || !can_build(STARTER, Target::gpu)) return options.thresholds;

  std::vector<Built> programs(options.from_baseline ? 2 : 1);
  in_parallel(programs.size(), [&](std::size_t i) {
    const std::string path = i == 0 ? STARTER : BASELINE;
    programs[i] = build(path, Target::gpu);
    if (programs[i].program.empty()) throw RunError(path + ": " + programs[i].reason);
  });

  Thresholds thresholds = options.thresholds;
  Run starter;
  if (options.from_baseline) {
    const auto runs = time_in_turns(programs, judge);
    starter = runs[0][0];
    thresholds = thresholds_between(runs[1][0].seconds, starter.seconds);
    judge.say(format(
        "The baseline takes %.6f sec and the starter %.6f, so T_FULL=%s T_ZERO=%s T_BONUS=%s",
        runs[1][0].seconds, starter.seconds, thresholds.full.text.c_str(),
        thresholds.zero.text.c_str(), thresholds.bonus.text.c_str()));
  } else {
    starter = judge.runner.run(programs[0], options.timed_size, options.time_limit);
  }
  if (starter.right() && speed_points(starter.seconds, thresholds) > 0) {
    judge.say(format(
        "Warning: on this card the untouched starter takes %.6f sec, and would score %.4g "
        "points.%s",
        starter.seconds, points(starter.seconds, thresholds),
        options.from_baseline
            ? ""
            : " An instructor can scale the thresholds to the card with THRESHOLDS=baseline."));
  }
  return thresholds;
}

}  // namespace homework
