// kernel-compiler, through which make compiles kernels.
//
//   kernel-compiler g++ FLAG... -c SOURCE -o OBJECT
//       A library of kernels, for the emulator.
//   kernel-compiler --plain NAME FILE gpu|emulated|traced ERRORS COMPILER FLAG... -c ... -o ...
//       One copy of a plain kernel. What the compiler finds wrong with the kernel goes to the file
//       ERRORS.
//   kernel-compiler --shared-loads CUBIN
//       How wide the loads of shared memory are in that machine code.

#include <cstdio>

#include "src/common/errors.h"
#include "src/emulator/compiler/machine_code.h"
#include "src/product/compiler/plain_kernel.h"

namespace kernel_compiler {
namespace {

constexpr std::size_t PLAIN_WORDS = 5;

int compile_plain(const std::vector<std::string>& words) {
  if (words.size() <= PLAIN_WORDS) throw UsageError("--plain needs NAME FILE COPY ERRORS COMMAND.");
  const std::string& copy = words[3];
  Compiler compiler({words.begin() + PLAIN_WORDS, words.end()}, copy == "gpu");
  const Built built = build_plain_kernel(compiler, words[1], words[2], copy == "gpu");
  std::fputs(built.log.c_str(), stderr);
  if (copy == "traced" && !built.lack.empty()) std::fprintf(stderr, "%s\n", built.lack.c_str());
  if (built.status == 0) put_file(words[4], built.errors);
  return built.status;
}

int compile_any(const std::vector<std::string>& words) {
  Compiler compiler(words, /*is_nvcc=*/false);
  const Outcome outcome = compiler.run();
  std::fputs(outcome.log.c_str(), stderr);
  return outcome.status;
}

}  // namespace
}  // namespace kernel_compiler

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  return exit_status_of([&] {
    if (words.size() == 2 && words[0] == "--shared-loads") {
      const std::string report = emulator::compiler::shared_loads_in(read_file(words[1]));
      return std::fputs(report.c_str(), stdout) < 0 ? 1 : 0;
    }
    return !words.empty() && words[0] == "--plain" ? kernel_compiler::compile_plain(words)
                                                   : kernel_compiler::compile_any(words);
  });
}
