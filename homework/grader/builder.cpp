#include "homework/grader/builder.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "homework/grader/descriptor.h"
#include "homework/grader/messages.h"
#include "homework/grader/records.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

constexpr Limits COMPILING{300, Clock::own, 1000};
constexpr int FIRST_DESCRIPTOR = 3;

// All of the lab that a submission may include.
constexpr const char* HANDED_OUT = "homework/matmul.h homework/steps/plain_copies.cuh";

std::string from_make(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

struct Commands {
  std::string compile, link;
};

Commands commands_for(Target target, bool plain_cpp) {
  if (target == Target::emulator)
    return {from_make("COMPILE_EMULATED"), from_make("LINK_EMULATED")};
  return {from_make(plain_cpp ? "COMPILE_CPP" : "COMPILE_CU"), from_make("LINK_SOLUTION")};
}

// The driver's objects, and the emulator's folder.
std::vector<std::string> parts_used_by(const Commands& commands, Target target) {
  std::vector<std::string> paths;
  for (const std::string& word : words_of(commands.link)) {
    if (ends_with(word, ".o")) paths.push_back(word);
  }
  if (target == Target::emulator) paths.push_back(from_make("EMULATOR_FOLDER"));
  return paths;
}

// By content, since a solution may be replaced by an older file.
std::string hash_of_files(const std::vector<std::string>& paths) {
  std::string hashes;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (fs::is_regular_file(path, unreadable)) hashes += hash_of(read_file(path));
    if (is_folder(path)) hashes += hash_of_files(list_folder(path));
  }
  return hash_of(hashes);
}

std::string hash_of_tools(const Commands& commands, Target target) {
  return hash_of(commands.compile + commands.link + hash_of_files({"/proc/self/exe"}) +
                 hash_of_files(parts_used_by(commands, target)));
}

bool lies_in(const std::string& path, const char* folder) {
  std::error_code ignored;
  const std::string inside = fs::weakly_canonical(fs::absolute(folder), ignored) / "";
  return starts_with(fs::weakly_canonical(path, ignored).string(), inside);
}

// One attempt, in a folder of its own.
class Compilation {
 public:
  Compilation(const Sandbox& sandbox, Target target, const Commands& commands,
              const std::string& work)
      : sandbox_(sandbox), commands_(commands), work_(work) {
    built_.target = target;
  }

  // `name` is what its owner calls the file at `path`, and `folder` its folder.
  Built compile(const std::string& path, const std::string& name, const std::string& folder) {
    // nvcc hands its input's name to a shell, so the solution is included by a file with a tame
    // one.
    std::string included = path;
    if (path.find_first_of("\"\\\n\r") != path.npos) {
      included = work_ + "/solution.cu";
      fs::create_symlink(fs::absolute(path), included);
      fs::create_symlink(fs::absolute(path).parent_path(), work_ + "/beside");
      built_.renamed = {{"./" + work_, work_},
                        {included, printable(name)},
                        {work_ + "/beside/", printable(folder)}};
    } else if (const std::string real = fs::path(path).remove_filename(); real != folder) {
      built_.renamed = {{real, folder}};
    }
    write_file(wrapper(), "namespace homework { const char* SOLUTION_FILE = " +
                              literal_of(printable(name)) + "; }\n#include \"" + included + "\"\n");
    const std::string object = work_ + "/solution.o";
    if (stage("compile", commands_.compile, wrapper(), object) &&
        stage("link", commands_.link, object, work_ + "/program")) {
      built_.program = work_ + "/program";
      if (path_exists(work_ + "/sources")) read_sources(read_file(work_ + "/sources"));
    }
    return built_;
  }

 private:
  std::string wrapper() const { return work_ + "/wrapper.cu"; }

  void read_sources(const std::string& rule) {
    for (const std::string& path : prerequisites_in(rule)) {
      if (path == wrapper()) continue;
      built_.sources.push_back(contains(path, work_) ? fs::weakly_canonical(path).string() : path);
    }
  }

  bool fail(Status status, const std::string& reason) {
    built_.status = status;
    built_.reason = reason;
    return false;
  }

  bool stage(const std::string& verb, const std::string& script, const std::string& input,
             const std::string& output) {
    FindingsFile findings;
    Job job{
        {{"sh", "-c", script, "sh", input, output, work_}}, work_, words_of(HANDED_OUT), COMPILING};
    job.command.variables = {"LC_ALL=C", FindingsFile::variable(FIRST_DESCRIPTOR)};
    job.command.descriptors = {findings};
    for (const std::string& part : parts_used_by(commands_, built_.target))
      job.readable.push_back(part);
    const Outcome outcome = RunningJob(sandbox_, job).finish();

    std::vector<std::string> said = lines_of(built_.with_own_names(outcome.output));
    std::string lack, refusal;
    for (const emulator::Finding& finding : built_.findings_in(findings.take())) {
      using Kind = emulator::Finding::Kind;
      if (finding.kind == Kind::card_dependent) built_.needs.push_back(finding.text);
      if (finding.kind == Kind::not_emulated && lack.empty()) lack = finding.text;
      if (finding.kind != Kind::does_not_compile) continue;
      const std::vector<std::string> lines = lines_of(finding.text);
      if (refusal.empty() && !lines.empty() && !tells_of_a_signal(lines[0])) refusal = lines[0];
      said.insert(said.end(), lines.begin(), lines.end());
    }
    for (const std::string& line : said) {
      if (!contains(line, "/wrapper.cu"))
        built_.messages.push_back(printable(line.substr(starts_with(line, "./") ? 2 : 0)));
    }

    if (outcome.exceeded)
      return fail(Status::does_not_compile,
                  "while compiling, " + describe(*outcome.exceeded, COMPILING));
    if (outcome.succeeded()) return true;
    if (!lack.empty()) return fail(Status::not_checked, lack);
    // A compiler that was killed has found no fault. No text can make a failure look like that,
    // since text only ever adds complaints.
    const std::string complaint = first_complaint(said);
    if (complaint.empty() && refusal.empty()) {
      throw Mishap("the compiler stopped, and named no fault in the solution" +
                   (said.empty() ? "." : ": " + printable(said[0])));
    }
    return fail(Status::does_not_compile,
                "it does not " + verb + ": " + printable(complaint.empty() ? refusal : complaint));
  }

  const Sandbox& sandbox_;
  Commands commands_;
  std::string work_;
  Built built_;
};

Built try_submission(const std::string& main, const Sources& sources, Target target,
                     const Sandbox& sandbox) {
  const auto folder = std::make_shared<JobFolder>(sandbox);
  const std::string own = *folder / "own/";
  for (const auto& [name, text] : sources) {
    make_folder(fs::path(own + name).parent_path());
    write_file(own + name, text);
  }
  Built built = Compilation(sandbox, target, commands_for(target, false), folder->path())
                    .compile(own + main, main, fs::path(main).remove_filename());
  built.renamed.emplace_back(own, "");
  built.reason = built.with_own_names(built.reason);
  for (std::string& line : built.messages) line = built.with_own_names(line);
  if (contains(built.reason, "Permission denied"))
    built.reason += ". A submission may include only its own files, matmul.h and the system's";
  built.folder = folder;
  return as_graded(built, own + main);
}

// What is kept of a build besides its program.
std::string notes_on(const Built& built) {
  std::vector<std::string> renamed;
  for (const auto& [from, to] : built.renamed) renamed.insert(renamed.end(), {from, to});
  return packed({joined(built.sources, "\n"), joined(built.needs, "\n"), joined(renamed, "\n")});
}

Built built_from(const std::string& notes, Target target) {
  std::vector<std::string> fields = unpacked(notes);
  fields.resize(3);
  Built built{"", target};
  built.sources = lines_of(fields[0]);
  built.needs = lines_of(fields[1]);
  const std::vector<std::string> names = lines_of(fields[2] + "\n");
  for (std::size_t i = 0; i + 1 < names.size(); i += 2)
    built.renamed.emplace_back(names[i], names[i + 1]);
  return built;
}

}  // namespace

std::string Built::with_own_names(std::string text) const {
  for (const auto& [from, to] : renamed) text = replaced(text, from, to);
  return text;
}

Findings Built::findings_in(const std::string& records) const {
  Findings findings = emulator::read_findings(records);
  for (emulator::Finding& finding : findings) finding.text = with_own_names(finding.text);
  return findings;
}

bool can_build(const std::string& path, Target target) {
  return !commands_for(target, ends_with(path, ".cpp")).compile.empty();
}

std::string toolchain_hash(Target target) {
  return hash_of_tools(commands_for(target, false), target);
}

Built build(const std::string& path, Target target, bool announce) {
  if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) {
    throw RunError("Cannot read the solution \"" + path +
                   "\". Name one .cu file: make homework SOLUTION=FILE");
  }
  if (!can_build(path, target))
    throw RunError("There is no nvcc here to compile " + path + ". Try: make remote HOST=NAME");

  const Commands commands = commands_for(target, ends_with(path, ".cpp"));
  const std::string folder = from_make("BUILT_SOLUTIONS") + "/" + hash_of(path + commands.compile);
  const std::string toolchain = hash_of_tools(commands, target);
  const auto place_of = [&](const Built& built) {
    return folder + "/" + toolchain + hash_of_files(built.sources);
  };
  if (path_exists(folder + "/notes")) {
    Built kept = built_from(read_file(folder + "/notes"), target);
    kept.program = place_of(kept);
    const bool traceable =
        !kept.sources.empty() && std::all_of(kept.sources.begin(), kept.sources.end(), path_exists);
    if (traceable && path_exists(kept.program)) return kept;
  }

  if (announce) std::printf("  compile %s\n", path.c_str());
  make_folder(folder);
  const ScratchFolder scratch(folder);
  // Relative, since the checkout's own path may not be tame either.
  const std::string work = folder + "/" + base_name(scratch.path());
  Built built = Compilation(Sandbox(), target, commands, work)
                    .compile(path, path, fs::path(path).remove_filename());
  if (built.program.empty()) {
    require_room_in(folder);
    if (fs::file_size(path) < 1000000 && contains(read_file(path), std::string(1, '\0')))
      return {"", target, Status::does_not_compile,
              "it is not plain text. If it is UTF-16, save it as UTF-8."};
    const bool blames_solution =
        built.status == Status::does_not_compile && path != STARTER && !ends_with(path, ".cpp");
    if (const Built known_good = blames_solution ? build(STARTER, target) : Built();
        known_good.status != Status::correct) {
      throw RunError("this machine cannot build even the starter: " + known_good.reason);
    }
    return built;
  }
  built.program = place_of(built);
  for (const std::string& other : list_folder(folder)) {
    if (other != built.program) std::remove(other.c_str());
  }
  move_file(work + "/program", built.program);
  put_file(folder + "/notes", notes_on(built));
  return built;
}

Built build_control(Target target, const Sandbox& sandbox) {
  Built built = try_submission("starter.cu", {{"starter.cu", read_file(STARTER)}}, target, sandbox);
  if (!built.program.empty()) return built;
  require_room_in();
  throw RunError("this machine cannot build even the starter: " + built.reason +
                 (sandbox.confined ? "\n" + std::string(CONFINEMENT_ADVICE) : ""));
}

// A failure counts only if it comes twice, with the machine shown to be well in between.
Built build_submission(const std::string& main, const Sources& sources, Target target,
                       const Sandbox& sandbox) {
  try {
    Built built = try_submission(main, sources, target, sandbox);
    if (!built.program.empty() || starts_with(built.reason, "while compiling")) return built;
  } catch (const Mishap&) {
    // The second attempt will tell.
  }
  require_room_in();
  build_control(target, sandbox);
  Built built = try_submission(main, sources, target, sandbox);
  if (built.program.empty()) require_room_in();
  return built;
}

Built as_graded(Built built, const std::string& path) {
  if (is_same_file(path, KEY) || is_same_file(path, BASELINE)) return built;
  for (const std::string& source : built.sources) {
    const bool is_lab_kernel =
        is_same_file(source, "matmul.cu") ||
        (lies_in(source, "kernels") && !is_same_file(source, "kernels/yours.cu") &&
         !is_same_file(source, path));
    const char* what = is_same_file(source, KEY)        ? "the answer key"
                       : is_same_file(source, BASELINE) ? "the baseline"
                       : is_lab_kernel                  ? "one of the lab's own kernels"
                                                        : nullptr;
    if (what == nullptr) continue;
    return {
        "", built.target, Status::does_not_compile,
        format("it includes %s, which is %s", fs::path(source).lexically_normal().c_str(), what)};
  }
  return built;
}

}  // namespace homework
