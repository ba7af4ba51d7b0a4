// What a source and its author's headers say before they are preprocessed.
#pragma once

#include <string>
#include <vector>

#include "src/emulator/verdict.h"

namespace emulator::compiler {

struct SourceFile {
  std::string path, text;
};

// The file, and those that it includes from beside it or from `folders`. Headers whose names begin
// with `harness` are left out.
std::vector<SourceFile> with_own_headers(const std::string& path,
                                         const std::vector<std::string>& folders,
                                         const std::string& harness = "");

// The names in #include <...> lines, and CUDA's in any.
std::vector<std::string> library_headers(const std::vector<SourceFile>& files);

// Writes a stand-in in `folder` for each of those that is CUDA's. One that the emulator lacks
// then does no harm until something in it is used.
void write_cuda_stand_ins(const std::vector<SourceFile>& files, const std::string& folder);

// The names in #define lines.
std::vector<std::string> defined_macros(const std::vector<SourceFile>& files);

// Names the first #if whose branch depends on the card.
std::optional<Finding> branch_by_card(const std::vector<SourceFile>& files, int capability);

}  // namespace emulator::compiler
