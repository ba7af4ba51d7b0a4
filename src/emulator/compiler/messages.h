// What a compiler's complaints come to, for the author of the source.
#pragma once

#include <optional>
#include <string>

#include "src/emulator/verdict.h"

namespace emulator::compiler {

// The first error in a compiler's or a linker's output, as "file:line: what"; empty if there is
// none.
std::string first_error(const std::string& log);

// As a record, whose text is all of brief_errors.
Finding compile_failure(const std::string& log);

// Each error once, with the source that the compiler quotes. Errors in files whose paths begin with
// `harness` are taken to follow from any before them.
std::string brief_errors(const std::string& log, const std::string& harness = "");

// The same for g++'s warnings, which it repeats for every instance of a template.
std::string brief_warnings(const std::string& log);

// If the first error is about CUDA that the emulator lacks.
std::optional<Finding> lack_behind(const std::string& log);

}  // namespace emulator::compiler
