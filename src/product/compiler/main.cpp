// kernel-compiler, through which make compiles kernels.
//
//   kernel-compiler g++ FLAG... -c SOURCE -o OBJECT
//       A library of kernels, for the emulator.
//   kernel-compiler --plain NAMES FILES gpu|emulated|traced ERRORS COMPILER FLAG... -c ... -o ...
//       One copy of each of those plain kernels, in one object. NAMES and FILES are lists, each in
//       one word. What the compiler finds wrong with the kernels goes to the file ERRORS.
//   kernel-compiler --shared-loads CUBIN
//       How wide the loads of shared memory are in that machine code.

#include <cstdio>

#include "src/common/errors.h"
#include "src/common/text.h"
#include "src/emulator/compiler/machine_code.h"
#include "src/product/compiler/plain_kernel.h"

namespace kernel_compiler {
namespace {

constexpr std::size_t PLAIN_WORDS = 5;

int compile_plain(const std::vector<std::string>& words) {
  const char* const usage = "--plain needs NAMES, as many FILES, COPY, ERRORS and a command.";
  if (words.size() <= PLAIN_WORDS) throw UsageError(usage);
  const std::vector<std::string> names = words_of(words[1]), files = words_of(words[2]);
  if (names.size() != files.size()) throw UsageError(usage);
  std::vector<PlainSource> kernels;
  for (std::size_t i = 0; i < names.size(); ++i) {
    kernels.push_back({names[i], emulator::compiler::with_own_headers(files[i], {"."}, HARNESS)});
  }
  const std::string& copy = words[3];
  const Built built =
      build_plain_kernels({words.begin() + PLAIN_WORDS, words.end()}, kernels, copy == "gpu");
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
