// Runs built programs on generated matrices.
#pragma once

#include <string>
#include <vector>

#include "homework/grader/options.h"
#include "homework/grader/run.h"
#include "src/common/files.h"

namespace homework {

// The time that counts is the least of this many runs.
constexpr int RUNS = 5;

// `which` is input, expected or packed.
void generate(const Options& options, const char* which, int n, const std::string& path);

class Runner {
 public:
  // For one solution: the two text files, as `make 65` gives them, of one size at a time.
  // For many: packed files, all kept.
  enum class Use { one_solution, many_solutions };
  Runner(const Options& options, Use use) : options_(options), use_(use) {}

  Run run(const std::string& program, int n, const Seconds& time_limit);
  Run run(const std::string& program, int n) { return run(program, n, options_.time_limit); }

  // Which are right at all the sizes before the timed one. It is a short cut, which starts CUDA
  // once for each and lets them share the card. False proves nothing, since a solution is promised
  // a process and a card of its own for each size.
  std::vector<char> screen(const std::vector<std::string>& programs);

  // The runs of each program, the quickest first. Throws RunError if one is not right.
  std::vector<std::vector<Run>> time_in_turns(const std::vector<std::string>& programs);

 private:
  std::string packed_file(int n) const { return files_ / std::to_string(n); }
  std::vector<std::string> packed_command(const std::string& program,
                                          const std::vector<int>& sizes);

  const Options& options_;
  Use use_;
  ScratchFolder files_;
  int size_of_text_ = 0;
};

struct Machine {
  bool usable;
  std::string description;  // its name, or why there is none
};

Machine find_gpu();

}  // namespace homework
