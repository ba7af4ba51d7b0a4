#include "homework/grader/builder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "homework/grader/launches.h"
#include "homework/grader/messages.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/compiler/sides.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

constexpr double COMPILE_SECONDS = 300;
constexpr int LACKS_A_FEATURE = 3;  // the status of the emulator's compiler

std::string from_make(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

// The variables that hold the commands, in order.
std::vector<const char*> stages_of(const std::string& path, Target target) {
  if (target == Target::emulator)
    return {"PREPROCESS_EMULATED", "COMPILE_EMULATED", "LINK_EMULATED"};
  return {ends_with(path, ".cpp") ? "COMPILE_CPP" : "COMPILE_CU", "LINK_SOLUTION"};
}

// By content, since a solution may be replaced by an older file.
std::string fingerprint(const std::string& commands, const std::vector<std::string>& sources) {
  std::string hashes = commands;
  for (const auto& paths : {sources, words_of(commands), {"/proc/self/exe"}}) {
    for (const std::string& path : paths) {
      std::error_code unreadable;
      if (fs::is_regular_file(path, unreadable)) hashes += hash_of(read_file(path));
    }
  }
  return hash_of(hashes);
}

bool lies_in(const std::string& path, const fs::path& folder) {
  std::error_code ignored;
  const std::string inside = fs::weakly_canonical(fs::absolute(folder), ignored) / "";
  return starts_with(fs::weakly_canonical(path, ignored).string(), inside);
}

// What the solution may not use that file for being, or null.
const char* objection_to(const std::string& source, const Solution& solution) {
  const bool submitted = !solution.class_folder.empty();
  const bool itself = is_same_file(source, solution.path);
  if (itself && !submitted) return nullptr;
  if (is_same_file(source, KEY)) return "the answer key";
  if (is_same_file(source, BASELINE)) return "the baseline";

  const fs::path home = fs::absolute(solution.path).parent_path();
  if (submitted && lies_in(source, solution.class_folder)) {
    const bool own = is_same_file(home, solution.class_folder)
                         ? itself || (!ends_with(source, ".cu") &&
                                      is_same_file(fs::path(source).parent_path(), home))
                         : lies_in(source, home);
    return own ? nullptr : "another student's work";
  }
  return lies_in(source, "tests") && !lies_in(source, home) ? "one of the tests' solutions"
                                                            : nullptr;
}

// One attempt, in a folder of its own.
class Compilation {
 public:
  Compilation(const Solution& solution, const std::string& folder)
      : solution_(solution), scratch_(folder), work_(folder + "/" + base_name(scratch_.path())) {
    // nvcc hands its input's name to a shell, so the solution is included by a file with a tame
    // one.
    std::string included = solution.path;
    if (included.find_first_of("\"\\\n\r") != included.npos) {
      included = work_ + "/solution.cu";
      fs::create_symlink(fs::absolute(solution.path), included);
      fs::create_symlink(fs::absolute(solution.path).parent_path(), work_ + "/beside");
    }
    write_file(wrapper(), format("namespace homework { const char* SOLUTION_FILE = "
                                 "R\"name(%s)name\"; }\n#include \"%s\"\n",
                                 printable(solution.path).c_str(), included.c_str()));
  }

  std::string wrapper() const { return work_ + "/wrapper.cpp"; }
  std::string file(const char* name) const { return work_ + "/" + name; }

  // Preprocessed text whose lines belong to the solution's own files, not to the links to them.
  std::string with_own_names(const std::string& text) const {
    const auto literal = [](const std::string& path) {
      return replaced(replaced(printable(path), "\\", "\\\\"), "\"", "\\\"");
    };
    const std::string folder = fs::path(solution_.path).remove_filename();
    return replaced(
        replaced(replaced(text, "./" + work_, work_), file("solution.cu"), literal(solution_.path)),
        file("beside/"), literal(folder));
  }

  // False, with the reason in `built`, if it fails.
  bool stage(const char* variable, const std::string& input, const std::string& output,
             Built& built) const {
    // The limit on memory is for a file that includes /dev/zero, or never stops instantiating.
    const Ending ending = run_within(
        COMPILE_SECONDS, {"sh", "-c", "ulimit -d 4000000; LC_ALL=C " + from_make(variable), "sh",
                          input, output, file("beside")});
    if (contains(ending.output, "No space left on device") ||
        contains(ending.output, "Disk quota exceeded")) {
      throw RunError("there is no room to compile in " + work_ + " or in TMPDIR.");
    }
    std::string said = ending.output;
    for (const char* before_line : {":", "("})  // g++'s and nvcc's
      said = replaced(said, file("solution.cu") + before_line, solution_.path + before_line);
    const Messages messages(said);
    for (const std::string& source : messages.files) {
      built.sources.push_back(contains(source, work_) ? fs::weakly_canonical(source).string()
                                                      : source);
      if (const char* objection = objection_to(source, solution_)) {
        built = {"", Status::does_not_compile,
                 format("it includes %s, which is %s", fs::path(source).lexically_normal().c_str(),
                        objection)};
        return false;
      }
    }
    for (const std::string& line : messages.lines) {
      if (!contains(line, wrapper())) built.messages.push_back(line);
    }
    if (ending.succeeded()) return true;

    const bool emulated = ends_with(variable, "_EMULATED");
    const std::string lack = !emulated                          ? ""
                             : ending.status == LACKS_A_FEATURE ? messages.first_error()
                                                                : messages.lack_of_emulator();
    built.status = lack.empty() ? Status::does_not_compile : Status::not_checked;
    built.reason = !lack.empty()      ? "it uses what the emulator lacks: " + lack
                   : ending.timed_out ? format("it was still compiling after %g s", COMPILE_SECONDS)
                                      : format("it does not %s: ",
                                               starts_with(variable, "LINK") ? "link" : "compile") +
                                            messages.first_error();
    return false;
  }

 private:
  const Solution& solution_;
  ScratchFolder scratch_;
  std::string work_;  // relative, since the checkout's own path may not be tame either
};

bool compile_for_gpu(const Compilation& job, const std::vector<const char*>& stages, Built& built) {
  return job.stage(stages[0], job.wrapper(), job.file("compiled.o"), built) &&
         job.stage(stages[1], job.file("compiled.o"), job.file("program"), built);
}

bool compile_for_emulator(const Compilation& job, const std::vector<const char*>& stages,
                          Built& built) {
  // Where nvcc is at hand, it has the last word on what compiles.
  const bool has_nvcc = !from_make("PARSE_CU").empty();
  if (has_nvcc && !job.stage("PARSE_CU", job.wrapper(), job.file("parsed.ptx"), built))
    return false;

  if (job.stage(stages[0], job.wrapper(), job.file("expanded.ii"), built)) {
    const std::string expanded = job.with_own_names(read_file(job.file("expanded.ii")));
    write_file(job.file("rewritten.ii"),
               rewrite_launches(kernel_compiler::enforce_sides(expanded)));
    if (job.stage(stages[1], job.file("rewritten.ii"), job.file("compiled.o"), built)) {
      return job.stage(stages[2], job.file("compiled.o"), job.file("program"), built);
    }
  }
  if (has_nvcc && starts_with(built.reason, "it does not compile")) {
    built.status = Status::not_checked;
    built.reason =
        replaced(built.reason, "it does not compile", "nvcc compiles it, but the emulator cannot");
  }
  return false;
}

}  // namespace

std::string hash_of(const std::string& text) {
  return format("%zx", std::hash<std::string>()(text));
}

bool can_build(const std::string& path, Target target) {
  return !from_make(stages_of(path, target)[0]).empty();
}

Built build(const Solution& solution, Target target, bool announce) {
  const std::string& path = solution.path;
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) {
    if (!solution.class_folder.empty())
      return {"", Status::does_not_compile, "there is no file " + path};
    throw RunError("Cannot read the solution \"" + path +
                   "\". Name one .cu file: make homework SOLUTION=FILE");
  }
  if (!can_build(path, target))
    throw RunError("There is no nvcc here to compile " + path + ". Try: make remote HOST=NAME");

  const std::vector<const char*> stages = stages_of(path, target);
  std::string commands;
  for (const char* variable : stages) commands += from_make(variable) + " ";
  const std::string folder =
      from_make("BUILT_SOLUTIONS") + "/" + hash_of(path + stages[0] + solution.class_folder);
  Built built;
  if (path_exists(folder + "/sources")) {
    built.sources = lines_of(read_file(folder + "/sources"));
    built.program = folder + "/" + fingerprint(commands, built.sources);
    if (path_exists(built.program)) return built;
    built = {};
  }

  if (announce) std::printf("  compile %s\n", path.c_str());
  make_folder(folder);
  const Compilation job(solution, folder);
  if (!(target == Target::gpu ? compile_for_gpu : compile_for_emulator)(job, stages, built)) {
    if (fs::file_size(path) < 1000000 && access(path.c_str(), R_OK) == 0 &&
        contains(read_file(path), std::string(1, '\0'))) {
      return {"", Status::does_not_compile,
              "it is not plain text. If it is UTF-16, save it as UTF-8."};
    }
    const bool blames_solution =
        built.status == Status::does_not_compile && path != STARTER && !ends_with(path, ".cpp");
    if (const Built known_good = blames_solution ? build({STARTER}, target) : Built();
        known_good.status != Status::correct) {
      throw RunError("this machine cannot build even the starter: " + known_good.reason);
    }
    return built;
  }
  built.program = folder + "/" + fingerprint(commands, built.sources);
  for (const std::string& other : list_folder(folder)) {
    if (other != built.program) std::remove(other.c_str());
  }
  move_file(job.file("program"), built.program);
  put_file(folder + "/sources", joined(built.sources, "\n"));
  return built;
}

std::string build_or_stop(const std::string& path) {
  const Built built = build({path}, Target::gpu, /*announce=*/true);
  for (const std::string& line : built.messages) std::fprintf(stderr, "%s\n", line.c_str());
  if (built.program.empty()) throw RunError(path + ": " + built.reason);
  return built.program;
}

}  // namespace homework
