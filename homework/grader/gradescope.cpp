#include "homework/grader/gradescope.h"

#include <map>

#include "homework/grader/score.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

std::string json_string(const std::string& text) {
  std::vector<std::string> lines = lines_of(text);
  for (std::string& line : lines)
    line = replaced(replaced(printable(line), "\\", "\\\\"), "\"", "\\\"");
  return '"' + joined(lines, "\\n") + '"';
}

std::string test_of(const std::string& name, bool passed, const std::string& output) {
  return format(R"(    {"name": %s, "status": "%s", "output": %s})", json_string(name).c_str(),
                passed ? "passed" : "failed", json_string(output).c_str());
}

// The site wants a number even where the gradebook would leave the score empty.
std::string headline_of(const Verdict& verdict) {
  if (verdict.no_kernel) return std::string("No points yet. ") + NO_KERNEL;
  if (verdict.right())
    return format("Correct: %d points. Speed is graded later, on a GPU.", POINTS_FOR_CORRECT);
  if (verdict.status == Status::not_found) return "No points yet: the solution was not found.";
  if (verdict.status == Status::not_checked)
    return "No points yet: only a GPU can check this solution. It is graded later, with its speed.";
  return "0 points: " + verdict.short_reason();
}

}  // namespace

std::string gradescope_json(const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  std::map<int, std::string> by_size;
  for (const int n : verdict.passed) by_size[n] = test_of(format("n = %d", n), true, "Correct");
  for (const auto& [n, reason] : verdict.reasons)
    by_size[n] = test_of(format("n = %d", n), false, reason);
  std::vector<std::string> tests;
  for (const auto& [n, test] : by_size) tests.push_back(test);
  if (tests.empty())
    tests.push_back(test_of("Finding and compiling the solution", false, verdict.reason));

  return format(
      "{\n  \"score\": %d,\n  \"output\": %s,\n  \"extra_data\": {\"status\": \"%s\"},\n"
      "  \"tests\": [\n%s\n  ]\n}\n",
      verdict.right() && !verdict.no_kernel ? POINTS_FOR_CORRECT : 0,
      json_string(headline_of(verdict) + "\n\n" + judgement.account).c_str(),
      status_name(verdict.status), joined(tests, ",\n").c_str());
}

int grade_for_gradescope(const Options& options) {
  const Sandbox sandbox = class_sandbox(options);
  const Found found = Finder(".", sandbox).find({{{"student"}}, {{"", options.submissions}}});
  Judgement judgement{{Status::not_found, found.reason}, found.reason};
  if (!found.main.empty()) {
    ClassJudge(options, sandbox, Target::emulator)
        .judge_all({&found}, [&](std::size_t, const Judgement& made) { judgement = made; });
  }
  if (!judgement.is_final) throw RunError(judgement.verdict.reason);
  put_file(options.output, gradescope_json(judgement));
  return 0;
}

}  // namespace homework
