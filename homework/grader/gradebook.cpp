#include "homework/grader/gradebook.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>

#include "homework/grader/judge.h"
#include "homework/grader/records.h"
#include "homework/grader/score.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr std::size_t LONGEST_FILE_NAME = 251;

struct Entry {
  Submission submission;
  std::string kept_at;
  std::optional<Record> record{};
};

class Gradebook {
 public:
  Gradebook(const Options& options, const std::vector<Submission>& submissions)
      : options_(options), gpu_(find_gpu()), runner_(options, Runner::Use::many_solutions) {
    for (const char* folder : {"/feedback", "/.graded"}) make_folder(options.output + folder);
    const std::string settings =
        joined({machine(), sizes_text(options.sizes), std::to_string(options.timed_size),
                options.time_limit.text, hash_of(read_file("/proc/self/exe")),
                can_build(STARTER, Target::gpu) ? "nvcc" : ""},
               "\n");
    for (const Submission& submission : submissions) {
      const std::string key = hash_of(settings + content_hash(submission, options.submissions));
      Entry& entry = entries_.emplace_back(Entry{submission, options.output + "/.graded/" + key});
      if (path_exists(entry.kept_at)) entry.record = Record::parse(read_file(entry.kept_at));
    }
  }

  void grade_all() {
    std::vector<Entry*> waiting;
    for (Entry& entry : entries_) {
      if (!entry.record) waiting.push_back(&entry);
    }
    finished_ = entries_.size() - waiting.size();
    announce();
    thresholds_ = gpu_.usable ? choose_thresholds(options_, runner_, print) : options_.thresholds;
    for (const Entry& entry : entries_) {
      if (entry.record) write_feedback(entry);
    }
    write_csv();

    if (!gpu_.usable) {
      in_parallel(waiting.size(),
                  [&](std::size_t i) { grade_on_emulator(*waiting[i], waiting.size() == 1); });
      return;
    }
    // A coreful is compiled at once. Nothing else runs while a solution is timed.
    for (std::size_t first = 0; first < waiting.size(); first += core_count()) {
      std::vector<Built> built(std::min(core_count(), waiting.size() - first));
      in_parallel(built.size(), [&](std::size_t i) {
        built[i] = build(solution_of(*waiting[first + i]), Target::gpu);
      });
      std::vector<std::string> programs;
      for (const Built& one : built) programs.push_back(one.program);
      const std::vector<char> screened = runner_.screen(programs);
      for (std::size_t i = 0; i < built.size(); ++i) {
        grade_on_gpu(*waiting[first + i], built[i], screened[i] != 0);
      }
    }
  }

  void summarise() const {
    std::map<std::string, int> counts;
    std::vector<double> scores;
    for (const Entry& entry : entries_) {
      ++counts[entry.record->status];
      if (gpu_.usable) scores.push_back(std::atof(score_text(*entry.record, thresholds_).c_str()));
    }
    std::vector<std::string> parts;
    for (const auto& [status, count] : counts)
      parts.push_back(std::to_string(count) + " " + status);
    print(format("Of %zu: %s.", entries_.size(), joined(parts, ", ").c_str()) +
          (scores.empty() ? "" : format(" The median score is %.4g.", median(scores))));
    for (const std::string& name : find_misfiled(options_.submissions))
      print("Left out, since it is neither a folder nor a .cu file: " + printable(name));
    print("Wrote " + options_.output + "/gradebook.csv and " + options_.output + "/feedback/");
  }

 private:
  static void print(const std::string& line) { std::puts(line.c_str()); }

  static Say appending_to(std::string& account) {
    return [&account](const std::string& line) { account += line + "\n"; };
  }

  std::string machine() const { return gpu_.usable ? gpu_.description : "emulator"; }
  Solution solution_of(const Entry& entry) const {
    return {entry.submission.path, options_.submissions};
  }

  void announce() const {
    print(format("Submissions: %zu, on ", entries_.size()) +
          (gpu_.usable
               ? gpu_.description
               : "the emulator (" + gpu_.description + "), so right ones get no time or score"));
    if (finished_ > 0) print(format("Kept from an earlier run: %zu", finished_));
  }

  void grade_on_emulator(Entry& entry, bool alone) {
    std::string account;
    const Verdict verdict =
        judge_on_emulator(solution_of(entry), options_, alone, appending_to(account));
    finish(entry, {verdict, account}, true);
  }

  void grade_on_gpu(Entry& entry, const Built& built, bool screened) {
    std::string account;
    const Say say = appending_to(account);
    say_messages(built, say);
    Verdict verdict = built.program.empty()
                          ? Verdict(built)
                          : judge_on_gpu(built.program, screened, options_, runner_, say);
    if (verdict.telling_run.lacked_gpu()) {
      if (const Machine now = find_gpu(); !now.usable) {
        throw RunError("the GPU is no longer usable (" + now.description +
                       "). Run this again to go on from here.");
      }
      verdict.status = Status::not_checked;
      say("Not graded, since the GPU could not run it. " + verdict.reason);
    } else if (!verdict.right()) {
      if (!built.program.empty()) ask_emulator_why(solution_of(entry), options_, verdict, say);
      say(no_points_text(verdict));
    }
    finish(entry, {verdict, account}, verdict.status != Status::not_checked);
  }

  void finish(Entry& entry, const Record& record, bool keep) {
    const std::lock_guard lock(mutex_);
    entry.record = record;
    if (keep) put_file(entry.kept_at, record.text());
    write_feedback(entry);
    write_csv();
    const std::string score =
        record.seconds.empty() ? "" : ", " + score_text(record, thresholds_) + " points";
    print(format("[%zu/%zu] %s: %s%s", ++finished_, entries_.size(),
                 printable(entry.submission.student).c_str(), record.status.c_str(),
                 score.c_str()));
  }

  void write_feedback(const Entry& entry) const {
    const Record& record = *entry.record;
    const std::string score =
        record.seconds.empty()
            ? ""
            : describe_score(std::atof(record.seconds.c_str()), thresholds_) + "\n";
    put_file(options_.output + "/feedback/" +
                 entry.submission.student.substr(0, LONGEST_FILE_NAME) + ".txt",
             record.account + score);
  }

  void write_csv() const {
    std::string text = CSV_HEADER;
    for (const Entry& entry : entries_) {
      if (entry.record)
        text += csv_row(entry.submission.student, *entry.record, thresholds_, machine());
    }
    put_file(options_.output + "/gradebook.csv", text);
  }

  const Options& options_;
  Machine gpu_;
  Runner runner_;
  Thresholds thresholds_;
  std::vector<Entry> entries_;
  std::size_t finished_ = 0;
  std::mutex mutex_;
};

}  // namespace

int make_gradebook(const Options& options) {
  if (options.submissions.empty())
    throw UsageError("name the folder: make gradebook SUBMISSIONS=DIR");
  const std::vector<Submission> submissions = find_submissions(options.submissions);
  if (submissions.empty()) {
    throw RunError(printable(options.submissions) +
                   " holds no STUDENT/matmul_kernel.cu and no STUDENT.cu.");
  }
  Gradebook gradebook(options, submissions);
  gradebook.grade_all();
  gradebook.summarise();
  return 0;
}

}  // namespace homework
