#include "homework/grader/records.h"

#include <algorithm>
#include <filesystem>

#include "homework/grader/score.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t RECORD_FIELDS = 5;
constexpr std::uintmax_t LARGEST_SOURCE = 10000000;

std::string hash_of_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(path, error);
  try {
    return path.string() +
           (bytes <= LARGEST_SOURCE ? hash_of(read_file(path)) : std::to_string(bytes));
  } catch (const RunError&) {
    return path.string() + " is unreadable";
  }
}

// A spreadsheet takes a cell that starts with one of these signs for a formula.
std::string csv_cell(const std::string& raw) {
  std::string text = printable(raw);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != text.npos && contains("=+-@", text.substr(first, 1))) text.insert(0, "'");
  return text.find_first_of(",;\"") == text.npos ? text : '"' + replaced(text, "\"", "\"\"") + '"';
}

}  // namespace

std::vector<Submission> find_submissions(const std::string& folder) {
  std::vector<Submission> found;
  for (const std::string& path : list_folder(folder)) {
    const std::string name = base_name(path);
    if (is_folder(path)) {
      if (name != "__MACOSX") found.push_back({name, path + "/matmul_kernel.cu"});
    } else if (ends_with(name, ".cu")) {
      const bool has_folder_too = is_folder(path.substr(0, path.size() - 3));
      found.push_back({has_folder_too ? name : name.substr(0, name.size() - 3), path});
    }
  }
  std::sort(found.begin(), found.end(), [](const Submission& a, const Submission& b) {
    return counts_before(a.student, b.student);
  });
  return found;
}

std::vector<std::string> find_misfiled(const std::string& folder) {
  std::vector<std::string> names;
  for (const std::string& path : list_folder(folder)) {
    const std::vector<std::string> parts = split(lower_case(base_name(path)), '.');
    const bool may_be_work =
        std::any_of(parts.begin() + 1, parts.end(), [](const std::string& part) {
          return is_one_of(part, "cu c cpp ipynb zip tar tgz 7z rar");
        });
    if (may_be_work && !is_folder(path) && !ends_with(path, ".cu"))
      names.push_back(base_name(path));
  }
  return names;
}

std::string content_hash(const Submission& submission, const std::string& folder) {
  std::vector<std::string> hashes = {hash_of_file(submission.path)};
  const fs::path home = fs::path(submission.path).parent_path();
  if (is_same_file(home, folder)) {
    for (const std::string& path : list_folder(folder)) {
      if (!ends_with(path, ".cu") && !is_folder(path)) hashes.push_back(hash_of_file(path));
    }
  } else {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(home, error), end; !error && entry != end;
         entry.increment(error)) {
      if (entry->path().filename() == ".git") entry.disable_recursion_pending();
      hashes.push_back(hash_of_file(entry->path()));
    }
  }
  std::sort(hashes.begin(), hashes.end());
  return hash_of(joined(hashes, "\n"));
}

Record::Record(const Verdict& verdict, std::string account)
    : status(status_name(verdict.status)),
      seconds(printable(verdict.seconds)),
      passed(sizes_text(verdict.passed)),
      failed(sizes_text(verdict.failed)),
      reason(verdict.short_reason()),
      account(std::move(account)) {}

std::string Record::text() const {
  return joined({status, seconds, passed, failed, reason, account}, "\n");
}

std::optional<Record> Record::parse(const std::string& text) {
  const std::vector<std::string> lines = split(text, '\n');
  if (lines.size() <= RECORD_FIELDS) return std::nullopt;
  Record record;
  auto line = lines.begin();
  for (std::string* field :
       {&record.status, &record.seconds, &record.passed, &record.failed, &record.reason}) {
    *field = *line++;
  }
  record.account = joined({line, lines.end()}, "\n");
  return record;
}

std::string score_text(const Record& record, const Thresholds& thresholds) {
  if (!record.seconds.empty())
    return format("%.4g", points(std::atof(record.seconds.c_str()), thresholds));
  return is_one_of(record.status, "correct not-checked") ? "" : "0";
}

std::string csv_row(const std::string& student, const Record& record, const Thresholds& thresholds,
                    const std::string& machine) {
  const std::size_t passed = words_of(record.passed).size();
  std::vector<std::string> cells = {student,
                                    record.status,
                                    score_text(record, thresholds),
                                    record.seconds,
                                    std::to_string(passed),
                                    std::to_string(passed + words_of(record.failed).size()),
                                    record.reason,
                                    record.passed,
                                    machine};
  std::transform(cells.begin(), cells.end(), cells.begin(), csv_cell);
  return joined(cells, ",") + "\n";
}

}  // namespace homework
