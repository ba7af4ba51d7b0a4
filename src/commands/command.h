// One subcommand of build/matmul-lab. Defining a Command at file scope adds it to the program.
#pragma once

#include <cstdio>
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

// Runs the one that argv[1] names, and gives the exit status.
int run_subcommand(int argc, char** argv);

// Gives `status` back. Unless that is 0, the text goes to standard error.
inline int show_usage(const std::string& text, int status) {
  std::fputs(text.c_str(), status == 0 ? stdout : stderr);
  return status;
}

}  // namespace commands
