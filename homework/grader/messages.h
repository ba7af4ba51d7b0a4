// Reads what compilers and linkers print.
#pragma once

#include <string>
#include <vector>

namespace homework {

struct Messages {
  explicit Messages(const std::string& output);

  // The first complaint, on one line.
  std::string first_error() const;

  // A complaint of g++'s that may be the emulator's fault and not the solution's, or "".
  std::string lack_of_emulator() const;

  std::vector<std::string> files;  // that -H lists
  std::vector<std::string> lines;  // all else
};

}  // namespace homework
