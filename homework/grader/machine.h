// What this machine offers the grader, and whether it is still well.
#pragma once

#include <mutex>

#include "homework/grader/options.h"
#include "homework/grader/runner.h"

namespace homework {

// For the user's own solution: confined where that can be done.
Sandbox own_sandbox(const Options& options);

// Throws RunError if this machine cannot confine the submissions, and nobody has allowed that.
Sandbox class_sandbox(const Options& options);

// Throws RunError if there is a GPU, but not for a confined program.
Gpu find_gpu(const Sandbox& sandbox);

// A solution that is known to be right. If that fails too, the fault is the machine's.
class Control {
 public:
  Control(Target target, const Sandbox& sandbox, Runner& runner)
      : target_(target), sandbox_(sandbox), runner_(runner) {}

  // Throws RunError unless there is room on the disk, and the starter is right at that size.
  void require_sound_machine(int n);

 private:
  Target target_;
  const Sandbox& sandbox_;
  Runner& runner_;
  std::mutex mutex_;
  Built starter_;
};

}  // namespace homework
