// Tries a solution at every size, on the GPU or on the emulator.
#pragma once

#include <functional>
#include <string>

#include "homework/grader/runner.h"
#include "homework/grader/verdict.h"

namespace homework {

// Takes the account of the work, line by line as it goes.
using Say = std::function<void(const std::string&)>;

// Stops at once, with telling_run.lacked_gpu(), if the machine fails it. Says no score.
// A program that Runner::screen has passed is only timed.
Verdict judge_on_gpu(const std::string& program, bool screened, const Options& options,
                     Runner& runner, const Say& say);

// With `alone`, the sizes share the cores.
Verdict judge_on_emulator(const Solution& solution, const Options& options, bool alone,
                          const Say& say);

// After a failure on the GPU, which cannot name a line of the source.
void ask_emulator_why(const Solution& solution, const Options& options, Verdict& verdict,
                      const Say& say);

void say_messages(const Built& built, const Say& say);

// The closing lines for a solution that has failed.
std::string no_points_text(const Verdict& verdict);

// The thresholds to grade by. Warns if the starter would earn points for speed under them.
Thresholds choose_thresholds(const Options& options, Runner& runner, const Say& say);

}  // namespace homework
