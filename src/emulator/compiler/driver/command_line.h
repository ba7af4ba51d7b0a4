// nvcc's command line, as far as it bears on the emulator.
#pragma once

#include <optional>
#include <string>

#include "src/emulator/compiler/copy_compiler.h"

namespace emulator::compiler {

enum class Goal {
  program,
  objects,
  library,
  device_link,
  preprocessed,
  dependencies,
  version,
  help
};

struct CommandLine {
  Goal goal = Goal::program;
  Words inputs;
  std::string output;
  std::string language;  // of -x

  Words preprocessor;  // -I, -D and their kin, which nvcc takes too
  Words include_folders;
  Words dependency_flags;  // -MD and its kin
  Words host, linker;
  Words for_nvcc;  // what changes its verdict
  std::string standard = "17";
  std::optional<int> capability;  // the newest that is asked for
  std::optional<int> oldest_capability;
  bool is_relocatable = false, relaxes_constexpr = false, runs = false, profiles = false;
  std::string not_emulated;  // an option that asks for a GPU's code
};

// Throws UsageError.
CommandLine read_command_line(const Words& words);

extern const char* const USAGE;

}  // namespace emulator::compiler
