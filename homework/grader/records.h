// A class's submissions, what is kept of each between runs, and the spreadsheet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/grader/options.h"
#include "homework/grader/verdict.h"

namespace homework {

struct Submission {
  std::string student, path;
};

// Each FOLDER/STUDENT/matmul_kernel.cu, even if it is missing, and each FOLDER/STUDENT.cu.
std::vector<Submission> find_submissions(const std::string& folder);

// The names of files that look like a student's work but are no submission, such as archives.
std::vector<std::string> find_misfiled(const std::string& folder);

// Changes when the submission does, or a header beside it.
std::string content_hash(const Submission& submission, const std::string& folder);

// It holds no score, so that new thresholds need no new runs.
struct Record {
  Record() = default;
  Record(const Verdict& verdict, std::string account);

  std::string text() const;
  static std::optional<Record> parse(const std::string& text);

  std::string status, seconds, passed, failed, reason;
  std::string account;  // for the student
};

// Empty where only a GPU could tell.
std::string score_text(const Record& record, const Thresholds& thresholds);

constexpr const char* CSV_HEADER =
    "student,status,score,seconds,sizes_passed,sizes_tried,reason,right_at,judged_on\n";
std::string csv_row(const std::string& student, const Record& record, const Thresholds& thresholds,
                    const std::string& machine);

}  // namespace homework
