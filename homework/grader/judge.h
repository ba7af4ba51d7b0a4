// Tries a solution at every size, on the GPU or on the emulator.
#pragma once

#include <functional>
#include <string>

#include "homework/grader/options.h"
#include "homework/grader/runner.h"
#include "homework/grader/verdict.h"

namespace homework {

// The time that counts is the least of this many runs.
constexpr int RUNS = 5;

// Takes the account of the work, line by line as it goes.
using Say = std::function<void(const std::string&)>;

struct Judge {
  const Options& options;
  Runner& runner;
  Say say;

  // The runs at the sizes before the timed one, if all are right. It is a short cut, which starts
  // CUDA once and may share the card. Failing it proves nothing, since a solution is promised a
  // process and a card of its own for each size.
  std::vector<Run> screen(const Built& built) const;

  // Says no score. Stops at once if a solution in CUDA finds no GPU.
  Verdict on_gpu(const Built& built, const std::vector<Run>& screened = {}) const;

  // With `alone`, the sizes share the cores.
  Verdict on_emulator(const Built& built, const std::string& name, bool alone) const;

  // After a failure on the GPU, which cannot name a line of the source.
  void ask_emulator_why(const Built& emulated, Verdict& verdict) const;

  // The closing lines for a solution that has failed on the GPU, or has launched no kernel.
  void say_why_no_points(const Verdict& verdict) const;
};

// Its failure may be for want of a GPU. Plain C++ needs none.
bool lacked_gpu(const Run& run);

}  // namespace homework
