// cpu-nvcc, which stands in for nvcc. Its folder also holds the runtime and CUDA's headers.

#include <algorithm>
#include <cstdio>
#include <deque>
#include <filesystem>

#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/emulator/compiler/driver/linking.h"
#include "src/emulator/compiler/driver/translation.h"

namespace emulator::compiler {
namespace {

bool is_for_linker(const std::string& path) {
  return ends_with(path, ".o") || ends_with(path, ".obj") || ends_with(path, ".a") ||
         ends_with(path, ".so");
}

void check_inputs(const CommandLine& line) {
  if (line.inputs.empty()) throw UsageError("name a file to compile. See --help.");
  for (const std::string& input : line.inputs) {
    const std::string ending = std::filesystem::path(input).extension();
    if (!path_exists(input) || is_folder(input))
      throw UsageError(printable(input) + ": no such file.");
    if (is_same_file(input, line.output))
      throw UsageError(printable(input) + " would be overwritten: -o names the result.");
    if (is_for_linker(input) || !line.language.empty() ||
        is_one_of(ending, ".cu .c .cpp .cc .cxx .C"))
      continue;
    throw UsageError(printable(input) +
                     " is no .cu, .c, .cpp, .o or .a file. -x cu takes it as CUDA.");
  }
  if (line.goal == Goal::objects && line.inputs.size() > 1 && !line.output.empty())
    throw UsageError("-c with -o takes one file.");
}

std::string object_name(const std::string& source, const CommandLine& line) {
  if (line.goal == Goal::objects && !line.output.empty()) return line.output;
  return std::filesystem::path(source).filename().replace_extension(".o");
}

void merge(const Words& objects, const std::string& output, const Toolchain& toolchain) {
  require_success(
      Step(toolchain.compiler + Words{"-r", "-nostdlib", "-o", output} + objects).finish());
}

void print_preprocessed(const CommandLine& line, const Toolchain& toolchain) {
  std::string text;
  for (const std::string& source : line.inputs) text += preprocess(source, line, toolchain);
  if (!line.output.empty()) return write_file(line.output, text);
  std::fputs(text.c_str(), stdout);
}

int build(const CommandLine& line, const Toolchain& toolchain) {
  const std::string output = !line.output.empty()             ? line.output
                             : line.goal == Goal::device_link ? "a_dlink.o"
                             : line.goal == Goal::library     ? "a.a"
                                                              : "a.out";
  // The ordinary link joins the GPU's code too, so this step has nothing to give.
  if (line.goal == Goal::device_link) {
    require_success(
        Step(toolchain.compiler + Words{"-c", "-x", "c++", "/dev/null", "-o", output}).finish());
    return 0;
  }
  std::deque<ScratchFolder> scratch;
  Words objects;
  for (const std::string& input : line.inputs) {
    if (is_for_linker(input)) {
      objects.push_back(input);
      continue;
    }
    Words parts =
        translate(input, object_name(input, line), line, toolchain, scratch.emplace_back());
    if (line.goal != Goal::program) {
      const std::string whole = line.goal == Goal::objects
                                    ? object_name(input, line)
                                    : scratch.back() / object_name(input, line);
      merge(parts, whole, toolchain);
      parts = {whole};
    }
    objects = objects + parts;
  }
  if (line.goal == Goal::library)
    require_success(Step(Words{"ar", "rcs", output} + objects).finish());
  if (line.goal != Goal::program) return 0;

  // The runtime comes first, so that it is ready for the constructors of the program's globals.
  const std::string runtime = toolchain.home + (line.profiles ? "/profiler.o" : "/runtime.o");
  require_success(Step(toolchain.compiler + line.host + Words{runtime} + objects + line.linker +
                       runtime_link_flags() + Words{"-o", output})
                      .finish());
  scratch.clear();
  return line.runs ? Process(Invocation{{absolute_path(output)}}).wait() : 0;
}

int act(const Words& words) {
  const CommandLine line = read_command_line(words);
  if (line.goal == Goal::help) return std::fputs(USAGE, stdout), 0;
  if (line.goal == Goal::version)
    return std::puts(
               "cpu-nvcc: stands in for the CUDA compiler, release 13.0, and runs kernels on the "
               "CPU"),
           0;
  if (!line.not_emulated.empty())
    throw Rejection{
        {Finding::Kind::not_emulated, "the emulator cannot make " + line.not_emulated + "."}};
  check_inputs(line);
  const Toolchain toolchain{words_of(HOST_COMPILER),
                            std::filesystem::canonical("/proc/self/exe").parent_path()};
  if (line.goal != Goal::preprocessed && line.goal != Goal::dependencies)
    return build(line, toolchain);
  return print_preprocessed(line, toolchain), 0;
}

}  // namespace
}  // namespace emulator::compiler

int main(int argc, char** argv) {
  using namespace emulator;
  try {
    return compiler::act({argv + 1, argv + argc});
  } catch (const compiler::Rejection& rejection) {
    const bool is_lack = rejection.finding.kind == Finding::Kind::not_emulated;
    // A compiler's errors come indented already.
    if (!is_lack && reports_to_a_person()) {
      std::fprintf(stderr, "%s\n", rejection.finding.text.c_str());
    } else {
      report(rejection.finding);
    }
    return is_lack ? NOT_EMULATED_STATUS : FAULT_STATUS;
  } catch (const UsageError& error) {
    notice(error.what());
    return FAULT_STATUS;
  } catch (const std::exception& trouble) {
    notice(trouble.what());
    return MACHINE_TROUBLE_STATUS;
  }
}
