#include "src/emulator/compiler/driver/translation.h"

#include <algorithm>
#include <cstdio>
#include <deque>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/compiler/driver/linking.h"
#include "src/emulator/compiler/driver/real_nvcc.h"
#include "src/emulator/compiler/messages.h"
#include "src/emulator/compiler/sides.h"
#include "src/emulator/compiler/sources.h"
#include "src/emulator/lacks.h"

namespace emulator::compiler {
namespace {

using Kind = Finding::Kind;

// What nvcc takes with a warning at most.
const Words LENIENCY = {"-Wno-narrowing", "-Wno-register", "-Wno-unknown-pragmas",
                        "-Wno-attributes"};

void refuse_for(const std::string& errors) {
  if (!errors.empty()) throw Rejection{compile_failure(errors)};
}

void show_warnings(const Outcome& outcome) {
  std::fputs(brief_warnings(outcome.log).c_str(), stderr);
}

// The first use of each name that only some cards or toolkits have.
struct Requirements {
  Requirements(const Outline& outline, std::optional<int> asked) {
    const Tokens& tokens = outline.tokens;
    std::set<std::string> seen;
    for (const Function& function : outline.functions)
      seen.insert(function.name);  // the program has its own
    for (int i = 0; i < tokens.size(); ++i) {
      const std::string name(tokens[i]);
      const auto needed =
          tokens.is_name(i) ? requirement_of(name, tokens.is(i - 1, ". ->")) : std::nullopt;
      if (!needed) continue;
      if (needed->capability == 0)
        toolkit_places.push_back(format("%s:%d:", tokens.file(i).c_str(), tokens.line(i)));
      if (!seen.insert(name).second ||
          (asked && needed->capability != 0 && *asked >= needed->capability))
        continue;
      const std::string words =
          needed->capability == 0
              ? name + ": " + needed->toolkits + "."
              : format("%s needs a card of capability %d.%d or later, and -arch=sm_%d or above.",
                       name.c_str(), needed->capability / 10, needed->capability % 10,
                       needed->capability);
      findings.push_back(finding_at(
          asked && needed->capability != 0 ? Kind::does_not_compile : Kind::card_dependent,
          tokens.file(i), tokens.line(i), words));
    }
  }

  // Whether another toolkit would take what this nvcc has refused.
  bool excuse(const std::string& log) const {
    const std::vector<std::string> lines = lines_of(log);
    return std::all_of(lines.begin(), lines.end(), [&](const std::string& line) {
      const std::string error = first_error(line);
      const auto is_there = [&](const std::string& place) { return starts_with(error, place); };
      return error.empty() || std::any_of(toolkit_places.begin(), toolkit_places.end(), is_there);
    });
  }

  std::vector<Finding> findings;
  std::vector<std::string> toolkit_places;
};

class Translation {
 public:
  Translation(const std::string& source, const CommandLine& line, const Toolchain& toolchain,
              const ScratchFolder& scratch)
      : source_(source),
        line_(line),
        toolchain_(toolchain),
        scratch_(scratch),
        files_(with_own_headers(source, line.include_folders)),
        capability_(line.capability.value_or(DEFAULT_CAPABILITY)) {
    if (contains(files_[0].text, std::string(1, '\0'))) {
      throw Rejection{finding_at(Kind::does_not_compile, source, 1,
                                 "this is not plain text. If it is UTF-16, save it as UTF-8.")};
    }
    write_cuda_stand_ins(files_, scratch / "include");
  }

  bool is_cuda() const {
    return line_.language.empty() ? ends_with(source_, ".cu") : line_.language == "cu";
  }
  bool is_c() const {
    return line_.language.empty() ? ends_with(source_, ".c") : line_.language == "c";
  }

  Words compiler() const {
    return is_c() ? toolchain_.compiler
                  : toolchain_.compiler + Words{"-std=gnu++" + line_.standard} + LENIENCY;
  }

  // All but what to do, and where to put it.
  Words reading_for(Copy copy) const {
    Words words = compiler() + line_.host + flags_for(copy, true) + line_.preprocessor +
                  Words{"-D__CPU_NVCC__", "-isystem", toolchain_.home + "/include", "-isystem",
                        scratch_ / "include"};
    if (!is_cuda())
      return words + Words{"-UCPU_NVCC_REWRITES", "-x", is_c() ? "c" : "c++", source_};
    words = words +
            (copy == Copy::host ? Words{"-D__CUDACC__", "-D__NVCC__"} : gpu_macros(capability_));
    return words + Words{"-D__CUDACC_VER_MAJOR__=13",
                         "-D__CUDACC_VER_MINOR__=0",
                         "-include",
                         "cuda_runtime.h",
                         "-x",
                         "c++",
                         source_};
  }

  Words dependency_flags(const std::string& target) const {
    Words flags = line_.dependency_flags;
    const auto lacks = [&](const char* option) {
      return !flags.empty() && std::count(flags.begin(), flags.end(), option) == 0;
    };
    if (lacks("-MF")) flags = flags + Words{"-MF", target.substr(0, target.rfind('.')) + ".d"};
    if (lacks("-MT")) flags = flags + Words{"-MT", target};
    return flags;
  }

  Words host_only(const std::string& target) const {
    const Outcome outcome = Step(reading_for(Copy::host) + dependency_flags(target) +
                                 Words{"-c", "-o", scratch_ / "host.o"})
                                .finish();
    require_success(outcome);
    show_warnings(outcome);
    return {scratch_ / "host.o"};
  }

  Words all_copies(const std::string& target) {
    nvcc_.emplace(source_, line_, toolchain_.compiler, capability_, scratch_);
    Step host_pass(reading_for(Copy::host) + dependency_flags(target) +
                   Words{"-E", "-o", scratch_ / "host.i"});
    Step gpu_pass(reading_for(Copy::traced) + Words{"-E", "-o", scratch_ / "gpu.i"});
    show_warnings(require(host_pass.finish()));
    require(gpu_pass.finish());
    const std::string for_host = read_file(scratch_ / "host.i"),
                      for_gpu = read_file(scratch_ / "gpu.i");
    const Outline host(for_host), gpu(for_gpu);
    requirements_.emplace(gpu, line_.oldest_capability);

    // Only the host's copy gets the flags of -Xcompiler, as with nvcc.
    CopyCompiler quick_copy(compiler(), gpu, {Copy::quick, true}, scratch_ / "quick");
    CopyCompiler traced_copy(compiler(), gpu, {Copy::traced, true}, scratch_ / "traced");
    CopyCompiler host_copy(compiler() + line_.host + Words{"-Wno-error"}, host,
                           {Copy::host, true, true, !nvcc_->has_started()}, scratch_ / "host");
    show_warnings(require(host_copy.finish()));
    require(traced_copy.finish());
    require(quick_copy.finish());

    const std::optional<Outcome> judged = verdict_of_nvcc();
    const CompiledCopies copies{
        gpu,
        Assembly(read_file(host_copy.assembly_file())),
        Assembly(read_file(traced_copy.assembly_file())),
        Assembly(read_file(quick_copy.assembly_file())),
        format("%zx", std::hash<std::string>()(absolute_path(target) + for_gpu)),
        line_.is_relocatable,
        capability_,
        ptxas_entries(judged ? judged->log : "")};
    refuse_for(gpu_uses_on_host(copies.host));
    if (!judged)
      refuse_for(host_uses_on_gpu(gpu, copies.traced, line_.relaxes_constexpr) +
                 excess_memory(copies));
    report_requirements();
    return assemble(joined_copies(copies));
  }

 private:
  // Nothing unless nvcc has taken the source. Throws if it has refused it for good.
  std::optional<Outcome> verdict_of_nvcc() {
    std::optional<Outcome> outcome = nvcc_->finish();
    if (!outcome || outcome->status == 0) return outcome;
    if (requirements_ && requirements_->excuse(outcome->log)) return std::nullopt;
    throw Rejection{compile_failure(outcome->log)};
  }

  const Outcome& require(const Outcome& outcome) {
    if (outcome.status == 0) return outcome;
    if (!verdict_of_nvcc() || lack_behind(outcome.log)) require_success(outcome);
    const Finding failure = compile_failure(outcome.log);
    throw Rejection{{Kind::not_emulated,
                     first_error(outcome.log) +
                         ". nvcc compiles this, but the emulator cannot, so it runs only on a GPU.",
                     failure.file, failure.line}};
  }

  void report_requirements() const {
    for (const Finding& finding : requirements_->findings) {
      if (finding.kind == Kind::does_not_compile) throw Rejection{finding};
      report(finding);
    }
    const bool is_for_one_card = line_.capability && line_.capability == line_.oldest_capability;
    if (auto branch = branch_by_card(files_, capability_); branch && !is_for_one_card) {
      branch->text += " -arch=sm_75, for one, checks an older card's.";
      report(*branch);
    }
  }

  Words assemble(const Words& texts) const {
    Words objects;
    std::deque<Step> steps;
    for (const std::string& text : texts) {
      const std::string stem = scratch_ / ("joined" + std::to_string(objects.size()));
      write_file(stem + ".s", text);
      objects.push_back(stem + ".o");
      steps.emplace_back(toolchain_.compiler + Words{"-c", stem + ".s", "-o", objects.back()});
    }
    for (Step& step : steps) require_success(step.finish());
    return objects;
  }

  const std::string& source_;
  const CommandLine& line_;
  const Toolchain& toolchain_;
  const ScratchFolder& scratch_;
  std::vector<SourceFile> files_;
  int capability_;
  std::optional<RealNvcc> nvcc_;
  std::optional<Requirements> requirements_;
};

}  // namespace

void require_success(const Outcome& outcome) {
  if (outcome.status != 0)
    throw Rejection{lack_behind(outcome.log).value_or(compile_failure(outcome.log))};
}

Words translate(const std::string& source, const std::string& target, const CommandLine& line,
                const Toolchain& toolchain, const ScratchFolder& scratch) {
  Translation translation(source, line, toolchain, scratch);
  return translation.is_cuda() ? translation.all_copies(target) : translation.host_only(target);
}

std::string preprocess(const std::string& source, const CommandLine& line,
                       const Toolchain& toolchain) {
  const ScratchFolder scratch;
  const Words action = {line.goal == Goal::dependencies ? "-MM" : "-E", "-o", scratch / "result"};
  require_success(Step(Translation(source, line, toolchain, scratch).reading_for(Copy::host) +
                       line.dependency_flags + action)
                      .finish());
  return path_exists(scratch / "result") ? read_file(scratch / "result") : "";
}

}  // namespace emulator::compiler
