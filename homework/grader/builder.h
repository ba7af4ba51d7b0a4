// Compiles solutions, with the commands that make/homework.mk exports. Their names never pass
// through make or a shell, so any name is safe.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "homework/grader/findings.h"
#include "homework/grader/sandbox.h"
#include "homework/grader/source_text.h"

namespace homework {

constexpr const char* KEY = "homework/solution.cu";
constexpr const char* BASELINE = "homework/baseline.cu";
// Has the starter's kernel, and is not the file that students edit.
constexpr const char* STARTER = "homework/steps/register.cu";

enum class Target { gpu, emulator };

struct Built {
  // The compiler knew the files by other names than their owner does.
  std::string with_own_names(std::string text) const;
  Findings findings_in(const std::string& records) const;
  bool is_submission() const { return folder != nullptr; }

  std::string program{};  // empty if it failed
  Target target = Target::gpu;
  Status status = Status::correct;
  std::string reason{};
  std::vector<std::string> messages{};  // the compiler's
  std::vector<std::string> needs{};     // of the card or the toolkit
  std::vector<std::string> sources{};
  std::vector<std::pair<std::string, std::string>> renamed{};
  std::shared_ptr<JobFolder> folder{};  // that holds a submission's program
};

// Whether make has given the command for this, which it cannot for a .cu with no nvcc.
bool can_build(const std::string& path, Target target);

// Changes when the commands do, or the driver, the emulator or the grader.
std::string toolchain_hash(Target target);

// A file of the user's own. Compiles nothing if the program is up to date.
// Like the next, it throws RunError if the machine is at fault.
Built build(const std::string& path, Target target, bool announce = false);

// A student's files, which are compiled where they can reach nothing else.
Built build_submission(const std::string& main, const Sources& sources, Target target,
                       const Sandbox& sandbox);

// The starter, built as a submission is. Throws RunError if that fails.
Built build_control(Target target, const Sandbox& sandbox);

// Fails a solution that includes the key, the baseline or one of the lab's kernels.
Built as_graded(Built built, const std::string& path);

}  // namespace homework
