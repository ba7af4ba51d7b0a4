#include "src/emulator/compiler/copy_compiler.h"

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/emulator/compiler/messages.h"

namespace emulator::compiler {
namespace {

// The source may say anything in an #error, so the disk itself is asked.
void throw_if_disk_is_full() {
  constexpr std::size_t ROOM_TO_COMPILE = 16 << 20;
  const ScratchFolder probe;
  write_file(probe / "probe", std::string(ROOM_TO_COMPILE, ' '));
}

bool has_fused_multiply_add() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma") != 0;
#else
  return false;  // it needs no flag there
#endif
}

}  // namespace

// In the C locale, since the messages are read. The current folder gets a name that no other
// begins with, so that the debugging information can call it ".".
Step::Step(const Words& words) : invocation_{words, Output::captured} {
  invocation_.variables = {"LC_ALL=C", "PWD=/proc/self/cwd"};
  process_.emplace(invocation_);
}

Outcome Step::finish() {
  Ending ending = process_->finish();
  // g++ outlives a part of it that is killed, and says so. A source that eats all memory does so
  // twice.
  if (!ending.succeeded() && (contains(ending.output, "terminated program") ||
                              contains(ending.output, "died due to signal"))) {
    ending = run_command(invocation_);
  }
  if (ending.signal != 0) throw RunError(invocation_.words[0] + " was killed.");
  if (!ending.succeeded() &&
      (contains(ending.output, "No space left") || contains(ending.output, "quota")))
    throw_if_disk_is_full();
  return {ending.status, ending.output};
}

Words gpu_macros(int capability) {
  return {"-D__CUDACC__", "-D__NVCC__", "-D__CUDA_ARCH__=" + std::to_string(capability * 10)};
}

Words flags_for(Copy copy, bool is_program) {
  Words flags = {"-DCPU_NVCC_REWRITES", "-fno-strict-aliasing"};
  // With DWARF 5, addr2line 2.40 gives code in a header the name of the file that includes it.
  if (is_program || copy == Copy::traced)
    flags = flags + Words{"-gdwarf-4", "-g1", "-fdebug-prefix-map=/proc/self/cwd=."};
  // Each call keeps its line, and each function and variable is in one piece of its own.
  if (is_program)
    flags = flags + Words{"-fno-optimize-sibling-calls", "-fno-reorder-blocks-and-partition",
                          "-fdata-sections", "-fno-lto"};
  if (copy == Copy::host || (copy == Copy::quick && !is_program)) return flags;

  flags = flags + Words{"-DTRACED_COPY", "-w", "-U_FORTIFY_SOURCE", "-fstack-clash-protection"};
  // A sum that is never cleared must not be zero by luck.
  if (__GNUC__ >= 12 && copy == Copy::traced) flags.emplace_back("-ftrivial-auto-var-init=pattern");
  if (is_program)
    flags = flags +
            Words{"-fwrapv", "-fno-builtin-printf", "-ffp-contract=off", "-fno-section-anchors"};
  if (is_program && has_fused_multiply_add()) flags.emplace_back("-mfma");
  if (copy == Copy::quick) {
    // runtime/store_checks.cpp stands in for the sanitizer's library.
    return flags + Words{"-O2",
                         "-fpeel-loops",
                         "-fno-math-errno",
                         "-fsanitize=kernel-address",
                         "--param=asan-instrument-reads=0",
                         "--param=asan-instrumentation-with-call-threshold=0",
                         "--param=asan-stack=0",
                         "--param=asan-globals=0"};
  }
  // Without optimisation, every access in the source is made, even one whose value is not used.
  // hooks.cpp stands in for the sanitizers' libraries.
  flags = flags + Words{"-O0", "-fsanitize=thread,bounds,alignment"};
  if (is_program) flags.emplace_back("-fsanitize=float-cast-overflow,shift-exponent");
  if (__GNUC__ >= 11)
    flags = flags + Words{"--param=tsan-distinguish-volatile=1",
                          "--param=tsan-instrument-func-entry-exit=0"};
  return flags;
}

CopyCompiler::CopyCompiler(Words compiler, const Outline& outline, Rewriting how, std::string stem)
    : compiler_(std::move(compiler)),
      outline_(outline),
      how_(std::move(how)),
      stem_(std::move(stem)) {
  start();
}

void CopyCompiler::start() {
  const std::string text = rewrite(outline_, how_);
  write_file(stem_ + ".ii", text);
  Words words = compiler_ + flags_for(how_.copy, how_.is_program);
  // What only the PTX used would now be called unused.
  if (contains(text, "::emulator::Lack::ptx")) words.emplace_back("-w");
  step_.emplace(words + Words{"-S", "-x", "c++-cpp-output", stem_ + ".ii", "-o", assembly_file()});
}

Outcome CopyCompiler::finish() {
  Outcome outcome = step_->finish();
  // A library's sources are compiled again and again until one set of types passes.
  const bool may_be_refinement = how_.is_program || contains(first_error(outcome.log), "inlin") ||
                                 contains(outcome.log, "uncleared");
  if (outcome.status == 0 || !how_.refines || !may_be_refinement) return outcome;
  how_.refines = false;
  start();
  return step_->finish();
}

}  // namespace emulator::compiler
