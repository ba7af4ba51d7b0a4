#include "src/commands/command.h"

#include <cstdio>
#include <map>

#include "src/common/errors.h"

namespace commands {
namespace {

std::map<std::string, const Command*>& known_commands() {
  static std::map<std::string, const Command*> by_name;
  return by_name;
}

int dispatch(const Arguments& words) {
  if (words.empty() || words[0] == "--help" || words[0] == "-h") {
    std::puts("Usage: matmul-lab COMMAND [ARGUMENT...]      Each command has a --help.\n");
    for (const auto& [name, command] : known_commands()) {
      std::printf("  %-14s %s\n", command->name, command->summary);
    }
    return words.empty() ? 2 : 0;
  }
  const auto found = known_commands().find(words[0]);
  if (found == known_commands().end())
    throw UsageError("\"" + words[0] + "\" is not a command. See --help.");
  return found->second->run({words.begin() + 1, words.end()});
}

}  // namespace

Command::Command(const char* name, const char* summary, int (*run)(const Arguments&))
    : name(name), summary(summary), run(run) {
  known_commands()[name] = this;
}

int run_subcommand(int argc, char** argv) {
  return exit_status_of([&] { return dispatch({argv + 1, argv + argc}); });
}

}  // namespace commands
