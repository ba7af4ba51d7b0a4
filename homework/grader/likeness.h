// Tells that two pieces of code are equal but for names, comments and spacing. Nothing subtler.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "homework/grader/source_text.h"

namespace homework {

// The same for two solutions that are equal in that way.
std::string likeness_of(const Sources& sources);

class LabKernels {
 public:
  // Those of matmul.cu and kernels/, in the project's folder.
  explicit LabKernels(const std::string& lab);

  // The names of those that one of the solution's kernels equals.
  std::vector<std::string> copied_in(const Sources& sources) const;

 private:
  std::map<std::string, std::string> name_by_likeness_;
};

}  // namespace homework
