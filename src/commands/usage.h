// A command's --help.
#pragma once

#include <cstdio>

#include "src/commands/command.h"

namespace commands {

inline bool asks_for_help(const Arguments& words) {
  for (const std::string& word : words) {
    if (word == "-h" || word == "--help") return true;
  }
  return false;
}

// Gives `status` back. Unless that is 0, the text goes to standard error.
inline int show_usage(const char* text, int status) {
  std::fputs(text, status == 0 ? stdout : stderr);
  return status;
}

}  // namespace commands
