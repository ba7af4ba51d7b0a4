// Compiles one copy of a preprocessed source with g++.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/common/process.h"
#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

struct Outcome {
  int status;
  std::string log;
};

// A compiler, which runs beside its caller until it is waited for.
class Step {
 public:
  explicit Step(const Words& words);
  // Throws RunError where the machine, and not the source, has made it fail.
  Outcome finish();

 private:
  Invocation invocation_;
  std::optional<Process> process_;
};

// What nvcc defines in its pass for a card.
Words gpu_macros(int capability);

// For preprocessing too, since glibc's headers look at them.
Words flags_for(Copy copy, bool is_program);

class CopyCompiler {
 public:
  // `compiler` is g++ and its flags. Its files are `stem` with an ending each.
  CopyCompiler(Words compiler, const Outline& outline, Rewriting how, std::string stem);

  // The assembly is then in assembly_file().
  Outcome finish();
  std::string assembly_file() const { return stem_ + ".s"; }

 private:
  void start();

  Words compiler_;
  const Outline& outline_;
  Rewriting how_;
  std::string stem_;
  std::optional<Step> step_;
};

}  // namespace emulator::compiler
