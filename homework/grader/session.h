// The grader's side of homework/driver/protocol.h: one process that holds a solution.
#pragma once

#include <optional>
#include <string>

#include "homework/driver/matrix.h"
#include "homework/driver/protocol.h"
#include "homework/grader/descriptor.h"
#include "homework/grader/sandbox.h"

namespace homework {

class Session {
 public:
  // `job` names the program and its limits. Its scratch folder is made here.
  Session(const Sandbox& sandbox, Job job);

  // What the driver says first, or nothing if it does not start.
  std::optional<Reply> greeting();

  // Nothing if the process has ended, passed a limit, or answered out of turn.
  std::optional<Reply> ask(Step step, int n);

  // Likewise, and then the process is frozen until the next step. So nothing of it runs between
  // two timed steps, while its memory is written or read.
  std::optional<Reply> ask_timed(Step step, int n);
  double seconds_of_last_step() const { return seconds_; }

  bool write(const Matrix& matrix, std::uintptr_t address) const;
  std::optional<Matrix> read(std::uintptr_t address, int n) const;

  // What the emulator has reported since the last call.
  std::string new_findings() { return findings_.take(); }

  // Lets the process end, or with `now` ends it.
  Outcome finish(bool now);

 private:
  std::optional<Reply> await(Step step, Descriptor* attached = nullptr);

  JobFolder folder_;
  FindingsFile findings_;
  Descriptor channel_, memory_;
  std::optional<RunningJob> job_;
  bool frozen_ = false;
  double seconds_ = 0;
};

}  // namespace homework
