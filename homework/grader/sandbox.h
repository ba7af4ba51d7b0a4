// Runs whatever touches a submission: the archiver, the compiler and the solution itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/grader/meter.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/process.h"

namespace homework {

// The rules that all the jobs of one grading share.
struct Sandbox {
  bool confined = false;
  bool hides_environment = false;  // which may hold an instructor's tokens
  std::string user{};              // to run as, for a grader that is root
  std::vector<std::string> readable{}, hidden{};
};

constexpr const char* CONFINEMENT_ADVICE =
    "If the compiler or the driver keeps files in an unusual folder, add READABLE=DIR.\n"
    "To let the submissions run with all your permissions, add UNCONFINED=1.";

// The system and the compilers can be read, and `also_readable`. The lab, the user's home, $TMPDIR
// and `hidden` cannot, even where they lie among those.
Sandbox sandbox_around(const std::vector<std::string>& also_readable,
                       const std::vector<std::string>& hidden);

// Where a job may write. It goes with all that it holds, whatever modes the job has left.
class JobFolder : public ScratchFolder {
 public:
  explicit JobFolder(const Sandbox& sandbox, const std::string& parent = "");
  ~JobFolder() { open_up_and_measure(path()); }
};

struct Job {
  Invocation command;
  std::string scratch;
  std::vector<std::string> readable;
  Limits limits;
  bool runs_solution = false;
};

struct Outcome : Ending {
  std::optional<Limit> exceeded{};

  // By a signal that neither the job nor the grader sent: as when the machine's memory runs out.
  bool was_killed() const;
};

// A job has met trouble that is not the submission's fault, though the machine seems well again.
struct Mishap : RunError {
  using RunError::RunError;
};

class RunningJob {
 public:
  RunningJob(const Sandbox& sandbox, const Job& job);

  // Whether `descriptor` has something to read, before the job ends or passes a limit.
  bool wait_for(int descriptor);
  // Waits for its end, or with `now` brings that about.
  Outcome finish(bool now = false);

  // Between these two, no thread of the job runs.
  void freeze() const;
  void thaw() const;

 private:
  Process process_;
  Meter meter_;
  std::optional<Limit> exceeded_;
};

// Throws RunError if the disk that holds `folder`, or $TMPDIR, is full or nearly so.
void require_room_in(const std::string& folder = "");

}  // namespace homework
