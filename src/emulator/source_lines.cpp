#include "src/emulator/source_lines.h"

#include <link.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

#include "src/common/format.h"

namespace emulator {
namespace {

std::uintptr_t load_address() {
  std::uintptr_t address = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* program, std::size_t /*size*/, void* result) {
        *static_cast<std::uintptr_t*>(result) = program->dlpi_addr;
        return 1;  // the program is listed before its libraries
      },
      &address);
  return address;
}

// One line of addr2line's, such as "./kernels/yours.cu:14 (discriminator 3)".
CodeLine line_in_kernel(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return {};
  std::string file = text.substr(0, colon);
  while (file.compare(0, 2, "./") == 0) file.erase(0, 2);
  if (!is_authors_file(file)) return {};
  return {file, std::atoi(&text[colon + 1])};
}

// With -a -i, each address is followed by its lines, from the innermost inlined function outwards.
void look_up(const std::vector<const void*>& codes, std::map<const void*, CodeLine>& known) {
  std::string command = format("addr2line -a -i -e /proc/%d/exe 2>/dev/null", getpid());
  for (const void* code : codes) {
    command += format(" %zx", reinterpret_cast<std::uintptr_t>(code) - 1 - load_address());
  }
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::size_t answered = 0;
  std::array<char, 8192> text{};
  while (output && std::fgets(text.data(), text.size(), output.get()) != nullptr) {
    if (text[0] == '0' && text[1] == 'x') {
      ++answered;
    } else if (answered > 0 && answered <= codes.size()) {
      CodeLine& line = known[codes[answered - 1]];
      if (line.line == 0) line = line_in_kernel(text.data());
    }
  }
}

}  // namespace

bool is_authors_file(const std::string& path) {
  for (const char* other : {"src/emulator/", "emulator/include/", "include/emulator/",
                            "/include/c++/", "/usr/include/", "/sysroot/"}) {
    if (path.find(other) != std::string::npos) return false;
  }
  return true;
}

std::vector<CodeLine> lines_of_codes(const std::vector<const void*>& codes) {
  constexpr std::size_t MOST_IN_A_COMMAND = 5000;
  static auto& known = *new std::map<const void*, CodeLine>{{nullptr, {}}};  // outlives exit
  static std::recursive_mutex lock;  // blocks on several cores may fail at once
  const std::lock_guard guard(lock);
  std::vector<const void*> missing;
  for (const void* code : codes) {
    if (known.try_emplace(code).second) missing.push_back(code);
    if (missing.size() < MOST_IN_A_COMMAND) continue;
    look_up(missing, known);
    missing.clear();
  }
  if (!missing.empty()) look_up(missing, known);

  std::vector<CodeLine> lines;
  for (const void* code : codes) lines.push_back(known[code]);
  return lines;
}

CodeLine line_of(const void* code) { return lines_of_codes({code}).front(); }

const void* innermost_in_source(const std::vector<const void*>& calls) {
  const std::vector<CodeLine> lines = lines_of_codes(calls);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (lines[i].line != 0) return calls[i];
  }
  return nullptr;
}

std::string place_of(const void* code) {
  const CodeLine at = line_of(code);
  return at.line == 0 ? "an unknown line" : format("%s:%d", at.file.c_str(), at.line);
}

std::string prefix_for(const void* code) {
  return line_of(code).line == 0 ? "" : place_of(code) + ": ";
}

std::string place_beside(const void* code, const void* first) {
  const std::vector<CodeLine> lines = lines_of_codes({code, first});
  if (lines[0].line == 0 || lines[0].file != lines[1].file) return place_of(code);
  return lines[0] == lines[1] ? "the same line" : format("line %d", lines[0].line);
}

}  // namespace emulator
