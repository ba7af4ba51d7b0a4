// What nvcc's assembler says of each kernel, when it is given -v.
#pragma once

#include <string>
#include <vector>

namespace emulator {

struct PtxasEntry {
  std::string symbol;
  int capability;
  int registers;     // of a thread
  int shared_bytes;  // static
};

std::vector<PtxasEntry> ptxas_entries(const std::string& report);

// The number before that word, as in "used 32 registers"; 0 if the word is not there.
int number_before(const std::string& text, const char* unit);

}  // namespace emulator
