#include "homework/grader/runner.h"

#include <algorithm>
#include <csignal>

#include "homework/driver/generator.h"
#include "homework/driver/hint.h"
#include "homework/driver/reference.h"
#include "homework/grader/session.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr int FILE_MEGABYTES = 50;
constexpr double LIMITS_SECONDS = 2, STARTING_SECONDS = 120;

// What allocateDeviceMemory may take for nothing, where three plain calls of cudaMalloc took
// `plain`.
double free_allocation_seconds(double plain) { return 2 * plain + 0.0005; }

std::string signal_name(int signal) {
  const std::map<int, std::string> names = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
      {SIGSYS, "SIGSYS"},   {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  return names.count(signal) != 0 ? names.at(signal) : "signal " + std::to_string(signal);
}

// For a run that has no fault so far. `whole` says that it took all its steps.
void judge_ending(const Outcome& outcome, const Limits& limits, bool whole, Run& run) {
  if (whole && outcome.succeeded() && !outcome.exceeded) return;
  run.out_of_time = outcome.exceeded == Limit::time;
  run.status = run.out_of_time ? Status::timed_out : Status::crashed;
  if (outcome.exceeded) {
    run.reason = describe(*outcome.exceeded, limits);
  } else if (outcome.signal != 0) {
    run.reason = "it crashed with " + signal_name(outcome.signal);
  } else if (outcome.status == 0) {
    run.reason = "it ended the program before its product was checked";
  } else {
    const std::vector<std::string> lines = lines_of(outcome.output);
    run.reason = "it failed with status " + std::to_string(outcome.status) +
                 (lines.empty() ? "" : ": " + printable(lines.back().substr(0, 400)));
  }
}

Findings findings_of(Session& session, const Built& built) {
  if (built.target != Target::emulator) return {};
  return built.findings_in(session.new_findings());
}

void add_hints(Session& session, const Problem& problem, const Matrix& product, Run& run) {
  std::array<std::optional<Matrix>, 3> copies;
  std::array<const int*, 3> on_device{};
  if (const std::optional<Reply> fetched = session.ask(Step::fetch, product.n())) {
    for (int i = 0; i < 3; ++i) {
      if (fetched->addresses[i] != 0) copies[i] = session.read(fetched->addresses[i], product.n());
      if (copies[i]) on_device[i] = copies[i]->begin();
    }
    if (fetched->text[0] != '\0' && run.notes.empty())
      run.notes.push_back(failed_call_text(printable(fetched->text)));
  }
  const std::string hint = hint_for(problem, product, on_device);
  if (!hint.empty()) run.notes.push_back(hint);
}

}  // namespace

std::shared_ptr<const Problem> Runner::problem(int n) {
  {
    const std::lock_guard lock(mutex_);
    if (problems_.count(n) != 0) return problems_[n];
    if (!keeps_all_) problems_.clear();
  }
  auto made = std::make_shared<const Problem>(generate_problem(n, seed_));
  const std::lock_guard lock(mutex_);
  return problems_[n] = made;
}

Job Runner::job_for(const Built& built, int largest, double time_limit) const {
  constexpr int MATRICES = 12;  // three for the driver, and room for the solution's own copies
  Limits limits{time_limit, built.target == Target::gpu ? Clock::wall : Clock::own, FILE_MEGABYTES};
  limits.memory_megabytes += static_cast<int>(MATRICES * 4e-6 * largest * largest / 1000) * 1000;
  Job job{{{absolute_path(built.program)}}, "", {absolute_path(built.program)}, limits};
  job.command.variables = {"CPU_NVCC_CHECK="};
  return job;
}

// False if the process ends, or stops answering, before it has taken all the steps.
bool Runner::multiply(Session& session, const Built& built, int n, Run& run) {
  const std::shared_ptr<const Problem> matrices = problem(n);
  const std::optional<Reply> opened = session.ask(Step::open_gpu, n);
  if (!opened) return false;
  run.gpu = {opened->succeeded != 0, printable(opened->text)};
  const std::optional<Reply> arrays = session.ask(Step::make_arrays, n);
  if (!arrays) return false;

  double plain = 0;
  if (built.target == Target::gpu) {
    if (!session.ask(Step::allocate_plainly, n)) return false;
    plain = session.seconds_of_last_step();
    if (!session.ask(Step::free_plainly, n)) return false;
  }
  if (!session.ask_timed(Step::allocate, n)) return false;
  run.allocation_seconds =
      std::max(session.seconds_of_last_step() - free_allocation_seconds(plain), 0.0);

  // Only now does the process hold anything to multiply.
  const auto [a, b, c] = arrays->addresses;
  if (!session.write(matrices->a, a) || !session.write(matrices->b, b)) return false;
  const std::optional<Reply> done = session.ask_timed(Step::multiply, n);
  if (!done) return false;
  const std::optional<Matrix> product = session.read(c, n);
  run.seconds = session.seconds_of_last_step() + run.allocation_seconds;
  run.launched = done->launched != 0;
  if (!product) return false;

  const std::string difference = describe_difference(*product, matrices->expected);
  if (done->text[0] == '\0' && difference.empty()) return session.ask(Step::release, n).has_value();
  run.status = Status::wrong;
  run.reason = done->text[0] != '\0' ? gpu_fault_text(printable(done->text))
                                     : replaced(difference, "Wrong: ", "the product is wrong: ");
  apply_findings(findings_of(session, built), run);
  if (done->text[0] == '\0') add_hints(session, *matrices, *product, run);
  session.new_findings();  // those are about the driver's own copies
  return true;
}

std::vector<Run> Runner::run_each(const Built& built, const std::vector<int>& sizes,
                                  double time_limit, bool (*go_on)(int, const Run&)) {
  const Job job = job_for(built, *std::max_element(sizes.begin(), sizes.end()), time_limit);
  for (int attempt = 0; attempt < 2; ++attempt) {
    Session session(sandbox_, job);
    const std::optional<Reply> greeting = session.greeting();
    std::vector<Run> runs;
    bool whole = false;
    for (const int n : sizes) {
      Run& run = runs.emplace_back();
      if (greeting) run.solution = printable(greeting->text);
      run.is_cuda = built.is_submission() || !ends_with(run.solution, ".cpp");
      whole = greeting && multiply(session, built, n, run);
      if (!whole || !run.right() || (go_on != nullptr && !go_on(n, run))) break;
    }
    Run& last = runs.back();
    const Outcome outcome = session.finish(/*now=*/!last.right());
    if (outcome.was_killed()) continue;
    last.output = built.with_own_names(outcome.output);
    if (last.right()) judge_ending(outcome, job.limits, whole, last);
    apply_findings(findings_of(session, built), last);
    return runs;
  }
  throw Mishap("the machine killed the run twice. Is it short of memory?");
}

Run Runner::run(const Built& built, int n, double time_limit) {
  return run_each(built, {n}, time_limit)[0];
}

Run Runner::test_limits(const Built& built, int n) {
  Job job = job_for(built, n, LIMITS_SECONDS);
  job.command.variables = {"CPU_NVCC_CHECK=limits"};
  Session session(sandbox_, job);
  bool whole = session.greeting().has_value();
  for (const Step step : {Step::open_gpu, Step::reserve_arrays, Step::allocate, Step::multiply})
    whole = whole && session.ask(step, n);
  if (session.finish(/*now=*/whole).was_killed()) throw Mishap("the machine killed the run.");
  return judge_limits(findings_of(session, built));
}

Gpu Runner::find_gpu(const Built& built) const {
  Session session(sandbox_, job_for(built, 0, STARTING_SECONDS));
  const std::optional<Reply> opened =
      session.greeting() ? session.ask(Step::open_gpu, 0) : std::nullopt;
  if (!opened) return {false, "CUDA does not answer"};
  return {opened->succeeded != 0, opened->text};
}

}  // namespace homework
