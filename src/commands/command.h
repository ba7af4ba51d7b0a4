// One subcommand of build/matmul-lab. Defining a Command at file scope adds it to the program.
#pragma once

#include <string>
#include <vector>

namespace commands {

using Arguments = std::vector<std::string>;

struct Command {
  // `run` gets the words after the name and gives the exit status, or throws UsageError or
  // RunError.
  Command(const char* name, const char* summary, int (*run)(const Arguments&));

  const char* name;
  const char* summary;
  int (*run)(const Arguments&);
};

}  // namespace commands
