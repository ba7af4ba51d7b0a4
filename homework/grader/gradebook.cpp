#include "homework/grader/gradebook.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <mutex>

#include "homework/grader/archives.h"
#include "homework/grader/class_judge.h"
#include "homework/grader/likeness.h"
#include "homework/grader/parallel.h"
#include "homework/grader/results.h"
#include "homework/grader/score.h"
#include "homework/grader/timing.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/common/text.h"

namespace homework {
namespace {

void print(const std::string& line) { std::puts(line.c_str()); }

struct Entry {
  std::vector<Student> students;
  Found found{};
  Row row{};  // but for the student
  bool is_undone = false;
};

std::string content_hash(const Found& found) {
  std::vector<std::string> parts = {found.main};
  for (const auto& [name, text] : found.sources) parts.insert(parts.end(), {name, text});
  return hash_of(packed(parts));
}

Entry entry_for(const Submission& submission, const Finder& finder, const LabKernels& lab) {
  Entry entry{submission.students};
  try {
    entry.found = finder.find(submission);
  } catch (const Mishap& mishap) {
    const Judgement undone = left_undone(mishap);
    entry.row.record = {undone.verdict, undone.account};
    entry.is_undone = true;
    return entry;
  }
  const Found& found = entry.found;
  if (found.main.empty()) {
    entry.row.record = {{Status::not_found, found.reason},
                        "Not graded, since " + found.reason + "\n"};
  } else {
    entry.row.content = content_hash(found);
    entry.row.likeness = likeness_of(found.sources);
    entry.row.lab_kernels = joined(lab.copied_in(found.sources), " ");
  }
  return entry;
}

std::vector<Entry> read_entries(const Options& options, const Sandbox& sandbox) {
  const std::string& path = options.submissions;
  if (!path_exists(path)) throw RunError(printable(path) + ": no such folder or file.");
  const JobFolder unpacked(sandbox);
  const bool is_packed = !is_folder(path);
  if (const std::string refusal =
          is_packed ? unpack(path, unpacked, DOWNLOAD_MEGABYTES, sandbox) : "";
      !refusal.empty()) {
    throw RunError(printable(path) + " is refused, since " + refusal);
  }
  Download download = read_download(is_packed ? unpacked.path() : path, is_packed);
  std::vector<Submission>& submissions = download.submissions;
  const auto is_results = [&](const Submission& one) {
    return is_same_file(one.items[0].path, options.output);
  };
  submissions.erase(std::remove_if(submissions.begin(), submissions.end(), is_results),
                    submissions.end());
  for (const std::string& name : download.left_out)
    print("Left out, since it is no student's: " + name);
  if (submissions.empty()) {
    throw RunError(printable(path) +
                   " holds no STUDENT/ and no STUDENT.cu, and is no course site's download.");
  }

  const Finder finder(".", sandbox);
  const LabKernels lab(".");
  std::vector<Entry> entries(submissions.size());
  in_parallel(entries.size(), [&](std::size_t i) {
    entries[i] = entry_for(submissions[i], finder, lab);
    entries[i].row.group = std::to_string(i);
  });
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return counts_before(a.students[0].name, b.students[0].name);
  });
  return entries;
}

class Gradebook {
 public:
  Gradebook(const Options& options, const Sandbox& sandbox, std::vector<Entry> entries)
      : options_(options),
        entries_(std::move(entries)),
        results_(options.output),
        gpu_(find_gpu(sandbox)),
        target_(gpu_.usable ? Target::gpu : Target::emulator),
        judge_(options, sandbox, target_),
        settings_(packed({machine(), sizes_text(options.sizes), std::to_string(options.timed_size),
                          options.time_limit.text, toolchain_hash(target_),
                          options.seed_is_given ? std::to_string(options.seed) : "",
                          sandbox.confined ? "confined" : ""})) {}

  void grade_all() {
    print(format("Submissions: %zu, on ", entries_.size()) +
          (gpu_.usable
               ? gpu_.description
               : "the emulator (" + gpu_.description + "), so right ones get no time or score"));
    // Equal files are judged once, and so get one grade.
    std::map<std::string, std::vector<Entry*>> waiting;
    std::vector<const Found*> solutions;
    std::vector<std::string> keys;
    std::size_t kept = 0;
    for (Entry& entry : entries_) {
      const std::string key = hash_of(settings_ + entry.row.content);
      if (entry.found.main.empty()) {
        announce(entry);
      } else if (const std::optional<Record> record = results_.kept(key)) {
        entry.row.record = *record;
        ++kept;
      } else {
        waiting[key].push_back(&entry);
        if (waiting[key].size() > 1) continue;
        solutions.push_back(&entry.found);
        keys.push_back(key);
      }
    }
    finished_ += kept;
    if (kept > 0) print(format("Kept from an earlier run: %zu", kept));
    thresholds_ =
        gpu_.usable ? choose_thresholds({options_, judge_.runner(), print}) : options_.thresholds;

    std::mutex mutex;
    judge_.judge_all(solutions, [&](std::size_t i, const Judgement& judgement) {
      const std::lock_guard lock(mutex);
      const Record record(judgement.verdict, judgement.account);
      if (judgement.is_final) results_.keep(keys[i], record);
      for (Entry* entry : waiting[keys[i]]) {
        entry->row.record = record;
        entry->is_undone = !judgement.is_final;
        announce(*entry);
      }
    });
  }

  int publish() const {
    std::vector<Row> rows;
    std::vector<std::string> undone;
    for (const Entry& entry : entries_) {
      for (const Student& student : entry.students) {
        rows.push_back(row_of(entry, student));
        if (entry.is_undone) undone.push_back(student.name);
      }
    }
    const std::vector<std::string> lines =
        results_.publish(std::filesystem::canonical(options_.submissions), rows);
    summarise(rows);
    for (const std::string& line : lines) print(line);
    if (undone.empty()) return 0;
    print("Not graded, through no fault of theirs: " + joined(undone, ", ") + ". Run this again.");
    return 1;
  }

 private:
  std::string machine() const { return gpu_.usable ? gpu_.description : EMULATOR; }

  Row row_of(const Entry& entry, const Student& student) const {
    Row row = entry.row;
    row.student = student;
    row.score = score_text(row.record, thresholds_);
    if (!entry.is_undone && !entry.found.main.empty()) row.judged_on = machine();
    if (!row.record.seconds.empty())
      row.record.account +=
          describe_score(std::atof(row.record.seconds.c_str()), thresholds_) + "\n";
    return row;
  }

  void announce(const Entry& entry) {
    const Record& record = entry.row.record;
    const std::string score =
        record.seconds.empty() ? "" : ", " + score_text(record, thresholds_) + " points";
    print(format("[%zu/%zu] %s: %s%s", ++finished_, entries_.size(), entry.students[0].name.c_str(),
                 record.status.c_str(), score.c_str()));
  }

  void summarise(const std::vector<Row>& rows) const {
    std::map<std::string, int> counts;
    std::vector<double> scores;
    for (const Row& row : rows) {
      ++counts[row.record.status];
      if (gpu_.usable && !row.score.empty()) scores.push_back(std::atof(row.score.c_str()));
    }
    std::vector<std::string> parts;
    for (const auto& [status, count] : counts)
      parts.push_back(std::to_string(count) + " " + status);
    print(format("Of %zu: %s.", rows.size(), joined(parts, ", ").c_str()) +
          (scores.empty() ? "" : format(" The median score is %.4g.", median(scores))));
  }

  const Options& options_;
  std::vector<Entry> entries_;
  Results results_;
  Gpu gpu_;
  Target target_;
  ClassJudge judge_;
  std::string settings_;  // all else that a record depends on
  Thresholds thresholds_;
  std::size_t finished_ = 0;
};

}  // namespace

int make_gradebook(const Options& options) {
  if (options.submissions.empty())
    throw UsageError("name the download: make gradebook SUBMISSIONS=DIR_OR_ZIP");
  const Sandbox sandbox = class_sandbox(options);
  require_room_in();
  Gradebook gradebook(options, sandbox, read_entries(options, sandbox));
  try {
    gradebook.grade_all();
  } catch (const RunError& error) {
    throw RunError(error.what() +
                   std::string("\nThe gradebook is as it was. Run this again to go on from here."));
  }
  return gradebook.publish();
}

}  // namespace homework
