#include "homework/grader/judge.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "homework/grader/score.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

// The work grows as n^3. This size has several blocks each way even with tiles of 128.
constexpr int LARGEST_EMULATED = 256;
constexpr std::size_t LONGEST_MESSAGES = 60;

std::string size_line(int n, const Run& run) {
  if (!run.right()) return format("n = %-5d %s", n, status_name(run.status));
  return format("n = %-5d Correct", n) + (run.seconds.empty() ? "" : "  " + run.seconds + " sec");
}

void say_end_of_output(const Run& run, const Say& say) {
  say("The end of its output:");
  for (auto line = run.lines.end() - std::min<int>(8, run.lines.size()); line != run.lines.end();
       ++line) {
    say("    " + line->substr(0, 400));
  }
}

std::vector<int> all_sizes(const Options& options) {
  std::vector<int> sizes = options.sizes;
  sizes.push_back(options.timed_size);
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

Run emulate(const std::string& program, int n, const Options& options) {
  std::vector<std::string> command = {program, std::to_string(n)};
  if (n > LARGEST_EMULATED) command.emplace_back("--limits-only");
  // The program keeps its own, much shorter, watch on the solution, which load cannot mislead.
  const Seconds limit = options.time_limit > 300 ? options.time_limit : Seconds{"300"};
  return {run_within(limit, command), limit.text, /*timed=*/false};
}

// With no kernel run, a solution that tests its own product gives up, which proves nothing.
bool breaks_a_limit(const Run& run) {
  return run.status == Status::wrong || starts_with(run.lines.back(), "Crashed: ");
}

// The emulator compiles the host's side of any #if on it.
bool depends_on_architecture(const Built& built) {
  return std::any_of(built.sources.begin(), built.sources.end(), [](const std::string& path) {
    const bool ours = starts_with(path, "/usr/") || contains(path, "/include/") ||
                      contains(path, "src/emulator/");
    return !ours && !starts_with(path, "/dev/") && contains(read_file(path), "__CUDA_ARCH__");
  });
}

Verdict try_on_emulator(const Built& built, const Options& options, bool alone, const Say& say) {
  std::vector<int> sizes = all_sizes(options);
  const int largest = sizes.back();
  sizes.erase(std::upper_bound(sizes.begin(), sizes.end(), LARGEST_EMULATED), sizes.end());
  if (sizes.empty()) sizes = {64, 65};

  // The least size goes first and alone: if it hangs or is too slow, the others would be worse.
  std::vector<Run> runs = {emulate(built.program, sizes[0], options)};
  const auto is_slow = [](const Run& run) {
    return run.status == Status::timed_out || run.status == Status::not_checked;
  };
  runs.resize(sizes.size());
  std::atomic<std::size_t> tried = is_slow(runs[0]) ? 1 : sizes.size();
  const auto run_next = [&](std::size_t i) {
    if (i + 1 >= tried) return;
    runs[i + 1] = emulate(built.program, sizes[i + 1], options);
    if (is_slow(runs[i + 1]) && i + 2 < tried) tried = i + 2;
  };
  in_parallel(sizes.size() - 1, run_next, alone ? core_count() : 1);

  Verdict verdict;
  for (std::size_t i = 0; i < tried; ++i) {
    verdict.add(sizes[i], runs[i]);
    say(size_line(sizes[i], runs[i]));
    if (is_slow(runs[i])) break;
  }

  if (largest > LARGEST_EMULATED && verdict.right()) {
    const Run run = emulate(built.program, largest, options);
    if (breaks_a_limit(run)) {
      verdict.add(largest, run);
      say(size_line(largest, run));
    }
  }
  if (verdict.status == Status::wrong && depends_on_architecture(built)) {
    verdict.status = Status::not_checked;
    verdict.reason =
        "it depends on __CUDA_ARCH__, which the emulator lacks. Without it: " + verdict.reason;
  }
  return verdict;
}

// Lines that name a place start with it, so that an editor can jump there.
void say_findings(const Verdict& verdict, const Say& say) {
  const Run& run = verdict.telling_run;
  if (verdict.status == Status::crashed && !starts_with(run.lines.back(), "Crashed: "))
    say_end_of_output(run, say);
  if (!verdict.right()) say(format("At n = %d:\n%s", verdict.telling_size, run.reason.c_str()));
  if (verdict.right() && !run.notes.empty()) say("The product is right, though:");
  for (const std::string& note : run.notes) say(note);
}

}  // namespace

Verdict judge_on_gpu(const std::string& program, bool screened, const Options& options,
                     Runner& runner, const Say& say) {
  Verdict verdict;
  std::vector<int> sizes = options.sizes;
  if (screened) {
    for (const int n : sizes) verdict.add(n, Run());
    say("Correct at n = " + sizes_text(std::exchange(sizes, {})));
  }
  sizes.insert(sizes.end(), RUNS, options.timed_size);

  std::vector<Run> runs;
  Seconds limit = options.time_limit;
  for (const int n : sizes) {
    const Run& run = runs.emplace_back(runner.run(program, n, limit));
    for (const std::string& line : run.lines) {
      if (runs.size() == 1 && (starts_with(line, "Solution: ") || starts_with(line, "GPU: ")))
        say(line);
    }
    if (run.lacked_gpu()) verdict = {};
    verdict.add(n, run);
    if (run.lacked_gpu()) return verdict;
    say(size_line(n, run));
    // One that hangs at every size should not hold up the class for the whole limit at each.
    if (run.status == Status::timed_out && limit > 10) limit = {"10"};
    if (!verdict.right() && runs.size() + RUNS > sizes.size()) break;
  }
  if (!verdict.right()) {
    say_end_of_output(verdict.telling_run, say);
    return verdict;
  }
  verdict.seconds = std::min_element(runs.end() - RUNS, runs.end(), quicker)->seconds;
  say(format("t = %s sec, the least of %d runs at n = %d", verdict.seconds.c_str(), RUNS,
             options.timed_size));
  return verdict;
}

Verdict judge_on_emulator(const Solution& solution, const Options& options, bool alone,
                          const Say& say) {
  const Built built = build(solution, Target::emulator);
  say("Solution: " + solution.path + ", on the emulator");
  if (built.status == Status::does_not_compile) say_messages(built, say);
  Verdict verdict =
      built.program.empty() ? Verdict(built) : try_on_emulator(built, options, alone, say);
  if (!built.program.empty()) say_findings(verdict, say);
  if (!verdict.failed.empty()) say(verdict.sizes_sentence());

  const std::string opening = std::string("Verdict: ") + status_name(verdict.status);
  if (verdict.right()) {
    say(opening + ". The emulator gives no time and no score.");
  } else if (verdict.status == Status::not_checked) {
    say(opening + ", since " + trimmed(verdict.reason, ".") +
        ". Grade it on a GPU: make remote HOST=NAME");
  } else {
    say(opening + (built.program.empty() ? ", since " + verdict.reason : "."));
  }
  return verdict;
}

void ask_emulator_why(const Solution& solution, const Options& options, Verdict& verdict,
                      const Say& say) {
  if (ends_with(solution.path, ".cpp") || !can_build(solution.path, Target::emulator)) return;
  const Built built = build(solution, Target::emulator);
  if (built.program.empty()) return;
  // One size is enough: the one that failed, or else a small one with ragged edges.
  for (const int n : {verdict.telling_size, 65}) {
    const Run run = emulate(built.program, n, options);
    if (run.right() || run.status == Status::not_checked ||
        (n > LARGEST_EMULATED && !breaks_a_limit(run)))
      continue;
    Verdict emulated;
    emulated.add(n, run);
    say("The emulator looks closer.");
    say_findings(emulated, say);
    const bool names_a_line =
        !starts_with(run.reason, "the product") && !starts_with(run.reason, "it ");
    if (n == verdict.telling_size || names_a_line) verdict.telling_run.notes = run.notes;
    if (names_a_line)
      verdict.telling_run.notes.insert(verdict.telling_run.notes.begin(), run.reason);
    return;
  }
}

void say_messages(const Built& built, const Say& say) {
  for (std::size_t i = 0; i < std::min(built.messages.size(), LONGEST_MESSAGES); ++i)
    say(built.messages[i]);
}

std::string no_points_text(const Verdict& verdict) {
  if (verdict.failed.empty()) return "Score: 0 points, since " + verdict.reason;
  return verdict.sizes_sentence() + "\nScore: 0 points. " + verdict.reason;
}

Thresholds choose_thresholds(const Options& options, Runner& runner, const Say& say) {
  if (options.from_baseline && !(path_exists(BASELINE) && can_build(BASELINE, Target::gpu))) {
    throw RunError(
        format("THRESHOLDS=baseline needs nvcc and %s, which only instructors have.", BASELINE));
  }
  if (!path_exists(STARTER) || !can_build(STARTER, Target::gpu)) return options.thresholds;

  std::vector<std::string> programs = {STARTER};
  if (options.from_baseline) programs.emplace_back(BASELINE);
  in_parallel(programs.size(), [&](std::size_t i) {
    const Built built = build({programs[i]}, Target::gpu);
    if (built.program.empty()) throw RunError(programs[i] + ": " + built.reason);
    programs[i] = built.program;
  });

  Thresholds thresholds = options.thresholds;
  Run starter;
  if (options.from_baseline) {
    const auto runs = runner.time_in_turns(programs);
    starter = runs[0][0];
    thresholds = thresholds_between(std::stod(runs[1][0].seconds), std::stod(starter.seconds));
    say("The baseline takes " + runs[1][0].seconds + " sec and the starter " + starter.seconds +
        ", so T_FULL=" + thresholds.full.text + " T_ZERO=" + thresholds.zero.text +
        " T_BONUS=" + thresholds.bonus.text);
  } else {
    starter = runner.run(programs[0], options.timed_size);
  }
  if (starter.right() && speed_points(std::stod(starter.seconds), thresholds) > 0) {
    say(format(
        "Warning: on this card the untouched starter takes %s sec, and would score %.4g points.%s",
        starter.seconds.c_str(), points(std::stod(starter.seconds), thresholds),
        options.from_baseline
            ? ""
            : " An instructor can scale the thresholds to the card with THRESHOLDS=baseline."));
  }
  return thresholds;
}

}  // namespace homework
