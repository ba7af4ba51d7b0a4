// Judges students' submissions, and never takes the machine's trouble for their fault.
#pragma once

#include <functional>

#include "homework/grader/finder.h"
#include "homework/grader/judge.h"
#include "homework/grader/machine.h"

namespace homework {

struct Judgement {
  Verdict verdict{};
  std::string account{};  // for the student
  bool is_final = true;   // false after a Mishap: it is to be done again
};

class ClassJudge {
 public:
  ClassJudge(const Options& options, const Sandbox& sandbox, Target target);

  // Calls done(i, ...) for each, perhaps from several threads. Throws RunError if the machine's
  // trouble lasts.
  using Done = std::function<void(std::size_t, const Judgement&)>;
  void judge_all(const std::vector<const Found*>& solutions, const Done& done);

  Runner& runner() { return runner_; }

 private:
  Judge judge_for(Judgement& judgement);
  Judgement on_emulator(const Found& found, bool alone);
  Judgement on_gpu(const Found& found, const Built& built, const std::vector<Run>& screened);
  void batch_on_gpu(const std::vector<const Found*>& batch, std::size_t first, const Done& done);

  const Options& options_;
  const Sandbox& sandbox_;
  Target target_;
  Runner runner_;
  Control control_;
};

Judgement left_undone(const Mishap& mishap);

}  // namespace homework
