#include "homework/grader/runner.h"

#include <algorithm>

#include "homework/grader/builder.h"
#include "src/common/errors.h"
#include "src/common/process.h"
#include "src/common/text.h"

namespace homework {

void generate(const Options& options, const char* which, int n, const std::string& path) {
  if (run_command({{options.generator, which, std::to_string(n)}, Output::to_file, path})
          .succeeded())
    return;
  throw RunError("cannot make the files for n = " + std::to_string(n) + " in " + path +
                 ". Set TMPDIR or HOMEWORK_DATA to a roomier folder.");
}

std::vector<std::string> Runner::packed_command(const std::string& program,
                                                const std::vector<int>& sizes) {
  std::vector<std::string> command = {absolute_path(program), "--packed"};
  std::vector<int> missing;
  for (const int n : sizes) {
    command.push_back(packed_file(n));
    if (!path_exists(packed_file(n)) && std::count(missing.begin(), missing.end(), n) == 0)
      missing.push_back(n);
  }
  in_parallel(missing.size(), [&](std::size_t i) {
    generate(options_, "packed", missing[i], packed_file(missing[i]));
  });
  return command;
}

Run Runner::run(const std::string& program, int n, const Seconds& time_limit) {
  if (use_ == Use::many_solutions) {
    const ScratchFolder for_its_litter;
    return {run_within(time_limit, packed_command(program, {n}), for_its_litter.path()),
            time_limit.text};
  }
  if (n != size_of_text_) {
    for (const char* which : {"input", "expected"}) generate(options_, which, n, files_ / which);
    size_of_text_ = n;
  }
  return {run_within(time_limit, {program, files_ / "input", files_ / "expected"}),
          time_limit.text};
}

std::vector<char> Runner::screen(const std::vector<std::string>& programs) {
  constexpr std::size_t SHARING_THE_CARD = 4;  // they fit in 2 GB
  const std::vector<int>& sizes = options_.sizes;
  std::vector<std::vector<std::string>> commands;
  for (const std::string& program : programs) {
    commands.push_back(program.empty() ? std::vector<std::string>()
                                       : packed_command(program, sizes));
  }
  std::vector<char> right(programs.size());
  const auto try_one = [&](std::size_t i) {
    if (commands[i].empty()) return;
    const ScratchFolder for_its_litter;
    const Run run(run_within(options_.time_limit, commands[i], for_its_litter.path()), "");
    const std::size_t passed = std::count(run.lines.begin(), run.lines.end(), "Correct");
    right[i] = static_cast<char>(run.right() && passed >= sizes.size());
  };
  in_parallel(programs.size(), try_one, SHARING_THE_CARD);
  return right;
}

std::vector<std::vector<Run>> Runner::time_in_turns(const std::vector<std::string>& programs) {
  std::vector<std::vector<Run>> all(programs.size());
  // In turns, so that a change in the machine's load falls on all alike.
  for (std::size_t turn = 0; turn < RUNS * programs.size(); ++turn) {
    const std::size_t i = turn % programs.size();
    const Run& last = all[i].emplace_back(run(programs[i], options_.timed_size));
    if (!last.right())
      throw RunError("no time for " + last.printed("Solution: ") + ": " + last.reason);
  }
  for (std::vector<Run>& own : all) std::sort(own.begin(), own.end(), quicker);
  return all;
}

Machine find_gpu() {
  if (!can_build(STARTER, Target::gpu)) return {false, "there is no nvcc"};
  const Built probe = build({"homework/driver/no_solution.cpp"}, Target::gpu);
  if (probe.program.empty()) throw RunError("the driver cannot be built: " + probe.reason);
  const Ending ending = run_within(120, {probe.program, "--gpu"});
  const std::string said = Run(ending, "").printed("GPU: ");
  if (ending.succeeded()) return {true, said};
  if (!starts_with(said, "none (")) return {false, "CUDA does not answer"};
  return {false, said.substr(said.find('(') + 1, said.rfind(')') - said.find('(') - 1)};
}

}  // namespace homework
