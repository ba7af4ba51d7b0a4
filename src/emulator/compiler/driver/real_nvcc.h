// Where the real nvcc is at hand, it has the last word on what compiles, and it counts registers.
#pragma once

#include <optional>
#include <string>

#include "src/common/files.h"
#include "src/emulator/compiler/driver/command_line.h"

namespace emulator::compiler {

class RealNvcc {
 public:
  // Starts it, if there is one: $NVCC, or else the one on the PATH.
  RealNvcc(const std::string& source, const CommandLine& line, const Words& host_compiler,
           int capability, const ScratchFolder& scratch);

  bool has_started() const { return step_.has_value(); }

  // Nothing if there is none, or if it could not judge the source, as with a g++ too new for it.
  std::optional<Outcome> finish();

 private:
  std::string link_to(const std::string& path, const ScratchFolder& scratch);

  std::vector<std::pair<std::string, std::string>> links_;  // each, and the path that it stands for
  std::string cubin_;
  std::optional<Step> step_;
};

}  // namespace emulator::compiler
