// From one source of a program to its objects.
#pragma once

#include <string>

#include "src/common/files.h"
#include "src/emulator/compiler/driver/command_line.h"
#include "src/emulator/verdict.h"

namespace emulator::compiler {

// The g++ that the emulator's runtime was built with, and the folder that holds that runtime.
struct Toolchain {
  Words compiler;
  std::string home;
};

// Ends the compilation. Its finding says that the source does not compile, or is not emulated.
struct Rejection {
  Finding finding;
};

// Throws a Rejection for a compiler or a linker that has failed.
void require_success(const Outcome& outcome);

// The objects lie in `scratch`. `target` is what a list of dependencies calls them.
Words translate(const std::string& source, const std::string& target, const CommandLine& line,
                const Toolchain& toolchain, const ScratchFolder& scratch);

// For -E and -M, of the host's pass.
std::string preprocess(const std::string& source, const CommandLine& line,
                       const Toolchain& toolchain);

}  // namespace emulator::compiler
