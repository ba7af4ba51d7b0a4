#include "homework/grader/judge.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "homework/grader/parallel.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

// The emulator's work grows as n^3. It runs every size up to the first, which has several blocks
// each way even with tiles of 128, and then one large size.
constexpr int LARGEST_SMALL = 255, LARGEST_EMULATED = 1024;

// Many times what the slowest right solution needs up to 128, so that a hang is found sooner.
constexpr double SECONDS_WHILE_TINY = 20;
// For a large size, until the first launch. The host alone would take minutes.
constexpr double SECONDS_WITHOUT_A_KERNEL = 3;

constexpr std::size_t LONGEST_MESSAGES = 60, LAST_LINES = 8;

std::string seconds_text(double seconds) { return format("%.6f", seconds); }

std::string size_line(int n, const Run& run) {
  return format("n = %-5d %s", n, run.right() ? "Correct" : status_name(run.status));
}

void say_seed(const Judge& judge) {
  judge.say(format("The matrices come from SEED=%ju.", std::uintmax_t{judge.runner.seed()}));
}

void say_messages(const Built& built, const Say& say) {
  for (std::size_t i = 0; i < std::min(built.messages.size(), LONGEST_MESSAGES); ++i)
    say(built.messages[i].substr(0, 1000));
}

void say_end_of_output(const Run& run, const Say& say) {
  const std::vector<std::string> lines = lines_of(run.output);
  if (!lines.empty()) say("The end of its output:");
  for (std::size_t i = lines.size() - std::min(LAST_LINES, lines.size()); i < lines.size(); ++i)
    say("    " + printable(lines[i].substr(0, 400)));
}

// Lines that name a place start with it, so that an editor can jump there.
void say_findings(const Verdict& verdict, const Say& say) {
  const Run& run = verdict.telling_run;
  if (verdict.status == Status::crashed && !run.names_a_line) say_end_of_output(run, say);
  if (!verdict.right()) say(format("At n = %d:\n%s", verdict.telling_size, run.reason.c_str()));
  if (verdict.right() && !run.notes.empty()) say("The product is right, though:");
  for (const std::string& note : run.notes) say(note);
}

bool may_go_on(int n, const Run& run) { return run.launched || n < LARGEST_EMULATED; }

Run emulate(const Judge& judge, const Built& built, int n) {
  const double limit = judge.options.time_limit;
  Run run = judge.runner.run(built, n, n <= 128 ? std::min(limit, SECONDS_WHILE_TINY) : limit);
  if (run.out_of_time && n > LARGEST_SMALL) {
    run.status = Status::not_checked;
    run.reason = format("the emulator does not finish it in %g s of CPU time", limit);
  }
  return run;
}

bool is_slow(const Run& run) {
  return run.status == Status::timed_out || run.status == Status::not_checked;
}

// Nothing if the host does the work at that size, and takes long over it.
std::optional<Run> emulate_large(const Judge& judge, const Built& built, int n, bool has_launched) {
  if (!has_launched) {
    Run brief = judge.runner.run(built, n, SECONDS_WITHOUT_A_KERNEL);
    if (!brief.out_of_time) return brief;
    if (!brief.launched) return std::nullopt;
  }
  return emulate(judge, built, n);
}

// The least size goes first and alone: if it hangs or is too slow, the others would be worse.
std::vector<std::optional<Run>> emulate_each(const Judge& judge, const Built& built,
                                             const std::vector<int>& sizes, bool alone) {
  std::vector<std::optional<Run>> runs(sizes.size());
  const Run& first = runs[0].emplace(emulate(judge, built, sizes[0]));
  std::atomic<bool> given_up = is_slow(first);
  const auto run_next = [&](std::size_t turn) {
    // Where the sizes share the cores, the largest starts at once.
    const std::size_t i = !alone ? turn + 1 : turn == 0 ? sizes.size() - 1 : turn;
    if (given_up) return;
    if (sizes[i] <= LARGEST_SMALL) {
      runs[i] = emulate(judge, built, sizes[i]);
      if (is_slow(*runs[i])) given_up = true;
    } else if (first.right()) {
      runs[i] = emulate_large(judge, built, sizes[i], first.launched);
    }
  };
  in_parallel(sizes.size() - 1, run_next, alone ? core_count() : 1);
  return runs;
}

Verdict try_on_emulator(const Judge& judge, const Built& built, bool alone) {
  std::vector<int> sizes = judge.options.sizes;
  sizes.push_back(judge.options.timed_size);
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  const int largest = sizes.back();
  sizes.erase(std::upper_bound(sizes.begin(), sizes.end(), LARGEST_SMALL), sizes.end());
  if (sizes.empty()) sizes = {64, 65};
  if (largest > LARGEST_SMALL) sizes.push_back(std::min(largest, LARGEST_EMULATED));

  Verdict verdict;
  verdict.needs = built.needs;
  bool launched = false;
  const auto add = [&](int n, const Run& run) {
    verdict.add(n, run);
    launched = run.launched;
    judge.say(size_line(n, run) + (run.sampled && run.right()
                                       ? "  (every element; the accesses of chosen blocks)"
                                       : ""));
  };
  const std::vector<std::optional<Run>> runs = emulate_each(judge, built, sizes, alone);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (runs[i]) add(sizes[i], *runs[i]);
  }
  if (largest > LARGEST_EMULATED && verdict.right() && launched) {
    if (const Run run = judge.runner.test_limits(built, largest); !run.right()) add(largest, run);
  }
  verdict.no_kernel = verdict.right() && !launched;
  return verdict;
}

}  // namespace

bool lacked_gpu(const Run& run) { return !run.right() && !run.gpu.usable && run.is_cuda; }

std::vector<Run> Judge::screen(const Built& built) const {
  if (built.program.empty() || options.sizes.empty()) return {};
  std::vector<Run> runs = runner.run_each(built, options.sizes, options.time_limit, may_go_on);
  if (!runs.back().right()) runs.clear();
  return runs;
}

Verdict Judge::on_gpu(const Built& built, const std::vector<Run>& screened) const {
  say_messages(built, say);
  if (built.program.empty()) return {built.status, built.reason};
  std::vector<int> sizes = options.sizes;
  sizes.insert(sizes.end(), RUNS, options.timed_size);

  Verdict verdict;
  std::vector<Run> timed;
  double limit = options.time_limit;
  bool ever_launched = false;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const int n = sizes[i];
    const bool is_timed = i >= options.sizes.size();
    const Run run = i < screened.size() ? screened[i] : runner.run(built, n, limit);
    if (i == 0 && !run.solution.empty()) say("Solution: " + run.solution);
    if (i == 0 && !run.gpu.description.empty()) say("GPU: " + run.gpu.text());
    if (i == 0) say_seed(*this);
    if (lacked_gpu(run)) {
      verdict = {};
      verdict.add(n, run);
      return verdict;
    }

    // The CPU is not given the time for the largest sizes.
    const bool needs_kernel = verdict.right() && run.is_cuda;
    ever_launched = ever_launched || run.launched;
    verdict.no_kernel =
        needs_kernel && run.out_of_time && !ever_launched && i > 0 && n > LARGEST_SMALL;
    if (verdict.no_kernel) return verdict;
    verdict.add(n, run);
    say(size_line(n, run) +
        (run.right() && i >= screened.size() ? "  " + seconds_text(run.seconds) + " sec" : ""));
    verdict.no_kernel =
        needs_kernel && run.right() && !run.launched && (is_timed || !may_go_on(n, run));
    if (verdict.no_kernel) return verdict;

    // One that hangs at every size should not hold up the class for the whole limit at each.
    if (run.out_of_time) limit = std::min(limit, 10.0);
    if (is_timed && !verdict.right()) break;
    if (is_timed) timed.push_back(run);
  }
  if (!verdict.right()) {
    say_end_of_output(verdict.telling_run, say);
    for (const std::string& note : verdict.telling_run.notes) say("Hint: " + note);
    return verdict;
  }
  const Run& best = *std::min_element(
      timed.begin(), timed.end(), [](const Run& a, const Run& b) { return a.seconds < b.seconds; });
  verdict.seconds = seconds_text(best.seconds);
  say(format("t = %s sec, the least of %d runs at n = %d", verdict.seconds.c_str(), RUNS,
             options.timed_size));
  if (best.allocation_seconds > 0) {
    say("That includes " + seconds_text(best.allocation_seconds) +
        " sec for which allocateDeviceMemory did more than allocate.");
  }
  return verdict;
}

Verdict Judge::on_emulator(const Built& built, const std::string& name, bool alone) const {
  say("Solution: " + printable(name) + ", on the emulator");
  if (built.status == Status::does_not_compile) say_messages(built, say);
  if (!built.program.empty()) say_seed(*this);
  Verdict verdict = built.program.empty() ? Verdict(built.status, built.reason)
                                          : try_on_emulator(*this, built, alone);
  if (!built.program.empty()) say_findings(verdict, say);
  if (!verdict.failed.empty()) say(verdict.sizes_sentence());
  for (const std::string& need : verdict.needs) say(need);

  const std::string opening = std::string("Verdict: ") + status_name(verdict.status);
  if (verdict.right()) {
    say(opening + format(" up to n = %d", verdict.largest_passed()) +
        (verdict.needs.empty() ? ". " : ", but only with the cards or toolkits named above. ") +
        (verdict.no_kernel ? NO_KERNEL : "The emulator gives no time and no score."));
  } else if (verdict.status == Status::not_checked) {
    say(opening + ". " + trimmed(verdict.reason, ".") +
        ". Grade it on a GPU: make remote HOST=NAME");
  } else {
    say(opening + (built.program.empty() ? ", since " + verdict.reason : "."));
  }
  return verdict;
}

void Judge::ask_emulator_why(const Built& emulated, Verdict& verdict) const {
  if (emulated.program.empty()) return;
  // One size is enough: the one that failed, or else a small one with ragged edges.
  for (const int n : {verdict.telling_size, 65}) {
    const Run run =
        n > LARGEST_EMULATED ? runner.test_limits(emulated, n) : emulate(*this, emulated, n);
    if (run.right() || run.status == Status::not_checked) continue;
    Verdict closer;
    closer.add(n, run);
    say("The emulator looks closer.");
    say_findings(closer, say);
    std::vector<std::string>& notes = verdict.telling_run.notes;
    if (n == verdict.telling_size || run.names_a_line) notes = run.notes;
    if (run.names_a_line) notes.insert(notes.begin(), run.reason);
    return;
  }
}

void Judge::say_why_no_points(const Verdict& verdict) const {
  if (verdict.no_kernel) return say(std::string("No score. ") + NO_KERNEL);
  if (verdict.failed.empty()) return say("Score: 0 points, since " + verdict.reason);
  say(verdict.sizes_sentence());
  say("Score: 0 points. " + verdict.reason);
}

}  // namespace homework
