#include "src/common/notice.h"

#include <cerrno>
#include <cstdio>

#include "src/common/text.h"

void notice(const std::string& message) {
  std::fflush(stdout);
  std::string margin = std::string(program_invocation_short_name) + ": ";
  for (const std::string& line : split(message, '\n')) {
    std::fprintf(stderr, "%s%s\n", margin.c_str(), line.c_str());
    margin.assign(margin.size(), ' ');
  }
}
