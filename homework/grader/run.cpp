#include "homework/grader/run.h"

#include <algorithm>
#include <csignal>
#include <map>

#include "src/common/text.h"

namespace homework {
namespace {

std::string signal_name(int signal) {
  const std::map<int, std::string> names = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
      {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  return names.count(signal) != 0 ? names.at(signal) : "signal " + std::to_string(signal);
}

std::pair<Status, std::string> judge(const Run& run, const Ending& ending,
                                     const std::string& time_limit, bool timed) {
  if (ending.timed_out)
    return {Status::timed_out, "it hung, and was stopped after " + time_limit + " s"};
  if (ending.signal != 0) return {Status::crashed, "it crashed with " + signal_name(ending.signal)};
  if (ending.status == 0) {
    const auto said = [&](const char* line) {
      return std::count(run.lines.begin(), run.lines.end(), line) > 0;
    };
    if (said("Correct") && !said("Ended early") && !(timed && run.seconds.empty()))
      return {Status::correct, ""};
    return {Status::crashed, "it ended the program before its product was checked"};
  }

  // The emulator's last words.
  const std::string& last = run.lines.back();
  for (const auto& [words, status] : {std::pair<std::string, Status>("Fault: ", Status::wrong),
                                      {"Crashed: ", Status::crashed},
                                      {"Hung: ", Status::timed_out},
                                      {"Not emulated: ", Status::not_checked}}) {
    if (!timed && starts_with(last, words)) return {status, last.substr(words.size())};
  }
  if (!run.printed("Wrong: ").empty())
    return {Status::wrong, "the product is wrong: " + run.printed("Wrong: ")};
  return {contains(last, "the solution failed on the GPU") ? Status::wrong : Status::crashed,
          "it failed with status " + std::to_string(ending.status) + ": " + last};
}

}  // namespace

const char* status_name(Status status) {
  constexpr const char* NAMES[] = {"correct", "wrong",     "does-not-compile",
                                   "crashed", "timed-out", "not-checked"};
  return NAMES[static_cast<int>(status)];
}

Run::Run(const Ending& ending, const std::string& time_limit, bool timed)
    : lines(split(ending.output, '\n')) {
  if (lines.size() > 1 && lines.back().empty()) lines.pop_back();
  seconds = split(printed("matmul_optimal took "), ' ')[0];
  std::tie(status, reason) = judge(*this, ending, time_limit, timed);
  for (const std::string& line : lines) {
    const bool is_note = starts_with(line, "Hint: ") || (!timed && starts_with(line, "Warning: "));
    const std::string note = line.substr(line.find(' ') + 1);
    if (is_note && std::count(notes.begin(), notes.end(), note) == 0) notes.push_back(note);
  }
}

std::string Run::printed(const std::string& words) const {
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    if (const auto at = line->find(words); at != line->npos) return line->substr(at + words.size());
  }
  return "";
}

bool Run::lacked_gpu() const {
  if (right() || ends_with(printed("Solution: "), ".cpp")) return false;  // plain C++ needs none
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    return starts_with(line, "GPU: none") || contains(line, "no kernel image is available") ||
           contains(line, "unsupported toolchain");
  });
}

bool quicker(const Run& one, const Run& other) {
  return std::atof(one.seconds.c_str()) < std::atof(other.seconds.c_str());
}

}  // namespace homework
