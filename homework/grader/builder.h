// Compiles solutions, with the commands that make/homework.mk exports. Their names never pass
// through make or a shell, so any name is safe.
#pragma once

#include <string>
#include <vector>

#include "homework/grader/run.h"

namespace homework {

constexpr const char* KEY = "homework/solution.cu";
constexpr const char* BASELINE = "homework/baseline.cu";
// Has the starter's kernel, and is not the file that students edit.
constexpr const char* STARTER = "homework/steps/register.cu";

enum class Target { gpu, emulator };

struct Solution {
  std::string path;
  std::string class_folder{};  // if it is a submission; it may not use the others there
};

struct Built {
  std::string program;  // empty if it failed
  Status status = Status::correct;
  std::string reason{};
  std::vector<std::string> messages{};  // the compiler's
  std::vector<std::string> sources{};
};

// Whether make has given the command for this, which it cannot for a .cu with no nvcc.
bool can_build(const std::string& path, Target target);

// Compiles nothing if the program is up to date. Throws RunError if the machine is at fault.
Built build(const Solution& solution, Target target, bool announce = false);

// Shows the compiler's messages, and throws RunError if it fails.
std::string build_or_stop(const std::string& path);

std::string hash_of(const std::string& text);

}  // namespace homework
