#include "homework/grader/findings.h"

#include <algorithm>

namespace homework {
namespace {

using Kind = emulator::Finding::Kind;

constexpr std::size_t MOST_NOTES = 10;

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (texts.size() < MOST_NOTES && std::count(texts.begin(), texts.end(), text) == 0)
    texts.push_back(text);
}

void fail(Run& run, Status status, const emulator::Finding& finding) {
  if (run.names_a_line) return;
  run.status = status;
  run.reason = finding.text;
  run.names_a_line = true;
  run.out_of_time = false;
}

}  // namespace

void apply_findings(const Findings& findings, Run& run) {
  std::vector<std::string> suspicions;
  for (const emulator::Finding& finding : findings) {
    const Kind kind = finding.kind;
    if (kind == Kind::fault) fail(run, Status::wrong, finding);
    if (kind == Kind::host_crash) fail(run, Status::crashed, finding);
    if (kind == Kind::never_finishes) fail(run, Status::timed_out, finding);
    if (kind == Kind::not_emulated) fail(run, Status::not_checked, finding);
    if (kind == Kind::card_dependent) add_once(run.needs, finding.text);
    if (kind == Kind::launched) run.launched = true;
    if (kind == Kind::sampled) run.sampled = true;
    if (kind == Kind::refused_call || kind == Kind::refused_copy || kind == Kind::refused_launch)
      add_once(suspicions, finding.text);
  }
  for (const emulator::Finding& finding : findings) {
    if (finding.kind == Kind::suspicion && !run.right()) add_once(suspicions, finding.text);
  }
  run.notes.insert(run.notes.begin(), suspicions.begin(), suspicions.end());
}

Run judge_limits(const Findings& findings) {
  Run run;
  for (const emulator::Finding& finding : findings) {
    if (finding.kind == Kind::fault || finding.kind == Kind::refused_launch ||
        finding.kind == Kind::refused_copy)
      fail(run, Status::wrong, finding);
    if (finding.kind == Kind::host_crash) fail(run, Status::crashed, finding);
  }
  return run;
}

}  // namespace homework
