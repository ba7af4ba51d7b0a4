#include "homework/grader/results.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "homework/grader/archives.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

void write_all(const std::string& folder, const std::map<std::string, std::string>& files) {
  for (const auto& [name, text] : files) {
    make_folder(std::filesystem::path(folder + "/" + name).parent_path());
    write_file(folder + "/" + name, text);
  }
}

std::vector<std::string> students_gone(const Book& before, const Book& after) {
  const std::vector<Row> now = after.shown();
  std::vector<std::string> names;
  for (const Row& row : before.shown()) {
    const auto is_same = [&](const Row& other) {
      return is_same_student(other.student, row.student);
    };
    if (std::none_of(now.begin(), now.end(), is_same)) names.push_back(row.student.name);
  }
  return names;
}

}  // namespace

Results::Results(const std::string& folder) : folder_(folder), store_(folder + "/.graded") {
  make_folder(store_);
  lock_.reset(open((store_ + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock_ < 0) throw RunError("cannot write in " + printable(store_) + ".");
  if (lockf(lock_, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
    throw RunError("another gradebook is being made in " + printable(folder) +
                   ". Wait for it to end.");
}

std::optional<Record> Results::kept(const std::string& key) const {
  if (!path_exists(store_ + "/" + key)) return std::nullopt;
  const std::vector<Record> records = records_in<Record>(read_file(store_ + "/" + key));
  return records.empty() ? std::nullopt : std::optional(records[0]);
}

void Results::keep(const std::string& key, const Record& record) const {
  put_file(store_ + "/" + key, text_of<Record>({record}));
}

std::vector<std::string> Results::publish(const std::string& download,
                                          const std::vector<Row>& rows) const {
  const std::string book_path = store_ + "/book";
  const std::string csv_path = folder_ + "/gradebook.csv";
  const Book before(path_exists(book_path) ? read_file(book_path) : "");
  Book book = before;
  book.enter(download, rows);

  // All is written first, so that a full disk stops this before anything is replaced.
  const ScratchFolder staged(folder_);
  const std::map<std::string, std::string> feedback = book.feedback(false);
  write_file(staged / "book", book.text());
  write_file(staged / "csv", book.csv());
  write_all(staged / "feedback", feedback);
  write_all(staged / "upload", book.feedback(true));
  const bool zipped = pack(staged / "upload", staged / "feedback.zip");
  make_folder(folder_ + "/feedback");

  std::vector<std::string> lines;
  std::map<std::string, int> from_others;
  for (const Row& row : book.shown()) {
    if (row.download != download) ++from_others[row.download];
  }
  for (const auto& [other, count] : from_others)
    lines.push_back(format("Rows that stay, from %s: %d", printable(other).c_str(), count));
  const std::vector<std::string> gone = students_gone(before, book);
  if (!gone.empty())
    lines.push_back("No longer in the download, and so removed: " + joined(gone, ", "));

  // One that was edited by hand, or has rows that the new one lacks, cannot be made again.
  if (path_exists(csv_path) && (!gone.empty() || read_file(csv_path) != before.csv())) {
    std::string aside;
    for (int i = 1; path_exists(aside = format("%s/gradebook-earlier-%d.csv", folder_.c_str(), i));)
      ++i;
    move_file(csv_path, aside);
    lines.push_back("The earlier gradebook is now " + printable(aside));
  }
  move_file(staged / "csv", csv_path);
  move_file(staged / "book", book_path);
  for (const auto& [name, text] : before.feedback(false)) {
    if (feedback.count(name) == 0) std::remove((folder_ + "/feedback/" + name).c_str());
  }
  for (const auto& [name, text] : feedback)
    move_file(staged / "feedback/" + name, folder_ + "/feedback/" + name);
  std::remove((folder_ + "/feedback.zip").c_str());
  if (zipped) move_file(staged / "feedback.zip", folder_ + "/feedback.zip");
  lines.push_back(
      "Wrote " + printable(csv_path) +
      (zipped ? ", feedback/ and feedback.zip" : " and feedback/. For feedback.zip, install zip."));
  return lines;
}

}  // namespace homework
