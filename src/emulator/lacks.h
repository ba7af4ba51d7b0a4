// The one list of the CUDA that the emulator lacks, and of what only some cards or toolkits accept.
#pragma once

#include <optional>
#include <string>

#include "src/emulator/verdict.h"

namespace emulator {

// What a name that g++ does not know belongs to, if it is CUDA's. `suggestion` is g++'s guess at
// what was meant, which tells a slip such as cudaMemCpy from a real name.
std::optional<Lack> lack_named(const std::string& name, const std::string& suggestion = "");

// Whether an #include names one of the toolkit's headers.
bool is_cuda_header(const std::string& name);

// "mine.cu:3: the emulator lacks wmma (nvcuda), so this runs only on a GPU."
Finding lack_at(const std::string& file, int line, Lack lack, const std::string& name = "");

struct Requirement {
  int capability;  // the least that has it; or 0, where the toolkit decides
  const char* toolkits;
};

// For a name that the emulator has, but not every card or toolkit. `is_member` after a . or ->.
std::optional<Requirement> requirement_of(const std::string& name, bool is_member);

}  // namespace emulator
