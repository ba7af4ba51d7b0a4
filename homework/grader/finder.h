// Finds the solution among all that a student has handed in.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "homework/grader/sandbox.h"
#include "homework/grader/sites.h"
#include "homework/grader/source_text.h"

namespace homework {

struct Found {
  std::string main;  // empty if no file, or more than one, could be the solution
  Sources sources{};
  std::string reason{};  // for which there is none
};

class Finder {
 public:
  // `lab` is the project's folder, whose own files are not a student's work.
  Finder(const std::string& lab, const Sandbox& sandbox);

  // Throws RunError if the machine is at fault.
  Found find(const Submission& submission) const;

 private:
  const Sandbox& sandbox_;
  std::set<std::string> handouts_, lab_kernels_;  // their texts
  Sources steps_;  // whose header a student's file may include, and be defined by
};

// Every source in a folder, at any depth.
Sources sources_in(const std::string& folder);

}  // namespace homework
