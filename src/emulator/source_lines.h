// From an address in a traced kernel's code to its file and line. addr2line, which comes with the
// linker that g++ uses, reads the program's own debugging information.
#pragma once

#include <string>
#include <vector>

namespace emulator {

// The line is 0 where it is unknown, as in a stripped program.
struct CodeLine {
  std::string file;
  int line = 0;

  bool operator==(const CodeLine& other) const { return line == other.line && file == other.file; }
};

// Whether the file is the author's, and not the emulator's or a library's.
bool is_authors_file(const std::string& path);

// For return addresses. Inside an inlined function of the emulator or a library, gives the
// caller's.
std::vector<CodeLine> lines_of_codes(const std::vector<const void*>& codes);
CodeLine line_of(const void* code);

// Of a stack of calls, the innermost that lies in the author's code.
const void* innermost_in_source(const std::vector<const void*>& calls);

// "kernels/yours.cu:14", or "an unknown line".
std::string place_of(const void* code);

// "kernels/yours.cu:14: ", as a compiler's message begins, or nothing.
std::string prefix_for(const void* code);

// For the second place in a message that begins with the first: "line 12", or as place_of.
std::string place_beside(const void* code, const void* first);

}  // namespace emulator
