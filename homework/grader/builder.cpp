#include "homework/grader/builder.h"

#include <cstdio>
#include <set>

#include "homework/grader/process.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr double COMPILE_SECONDS = 600;

std::string from_make(const char* variable) {
  if (const char* value = std::getenv(variable)) return value;
  throw UsageError("solutions are built through make: make homework SOLUTION=FILE");
}

std::string hash_of(const std::string& text) {
  return format("%zx", std::hash<std::string>()(text));
}

// By content, since a solution may be replaced by an older file.
std::string fingerprint(const std::string& commands, const std::vector<std::string>& sources) {
  std::string hashes = commands;
  for (const auto& paths : {sources, words_of(commands)}) {
    for (const std::string& path : paths) {
      if (path_exists(path) && !is_folder(path)) hashes += hash_of(read_file(path));
    }
  }
  return hash_of(hashes);
}

// Shows the compiler's messages, and gives the files that it lists for -H.
std::vector<std::string> run_compiler(const std::string& command, const std::string& input,
                                      const std::string& output) {
  const Ending ending =
      run_within(COMPILE_SECONDS, {"sh", "-c", "LC_ALL=C " + command, "sh", input, output});
  std::set<std::string> files;
  for (const std::string& line : lines_of(ending.output)) {
    if (const auto dots = line.find_first_not_of('.'); dots > 0 && dots == line.find(' ')) {
      files.insert(line.substr(dots + 1));
    } else if (files.count(line) == 0 && !starts_with(line, "Multiple include guards")) {
      std::fprintf(stderr, "%s\n", line.c_str());
    }
  }
  if (!ending.succeeded()) throw RunError("the solution does not compile or link.");
  return {files.begin(), files.end()};
}

}  // namespace

std::string build(const std::string& solution) {
  if (!path_exists(solution) || is_folder(solution)) {
    throw RunError("Cannot read the solution \"" + solution +
                   "\". Name one .cu file: make homework SOLUTION=FILE");
  }
  if (solution.find_first_of("\"\\\n") != solution.npos) {
    throw UsageError("Rename \"" + solution + "\": a solution's path cannot hold \" or \\");
  }
  const std::string compile = from_make(ends_with(solution, ".cpp") ? "COMPILE_CPP" : "COMPILE_CU");
  const std::string link = from_make("LINK_SOLUTION");
  const std::string commands = compile + " " + link;
  const std::string folder = from_make("BUILT_SOLUTIONS") + "/" + hash_of(solution);
  const std::string list = folder + "/sources";
  if (path_exists(list)) {
    std::string program = folder + "/" + fingerprint(commands, lines_of(read_file(list)));
    if (path_exists(program)) return program;
  }

  std::printf("  compile %s\n", solution.c_str());
  make_folder(folder);
  // nvcc hands its input's name to a shell, so the solution is included by a file with a tame one.
  const ScratchFolder scratch(folder);
  const std::string work = folder + "/" + base_name(scratch.path());
  write_file(work + "/wrapper.cpp",
             format("namespace homework { const char* SOLUTION_FILE = \"%s\"; }\n#include \"%s\"\n",
                    solution.c_str(), solution.c_str()));
  const auto sources = run_compiler(compile, work + "/wrapper.cpp", work + "/compiled.o");
  run_compiler(link, work + "/compiled.o", work + "/program");

  std::string program = folder + "/" + fingerprint(commands, sources);
  for (const std::string& outdated : list_folder(folder)) std::remove(outdated.c_str());
  move_file(work + "/program", program);
  put_file(list, joined(sources, "\n"));
  return program;
}

}  // namespace homework
