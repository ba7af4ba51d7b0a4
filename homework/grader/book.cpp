#include "homework/grader/book.h"

#include <algorithm>
#include <set>

#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr const char* CSV_HEADER =
    "student,status,score,seconds,sizes_passed,sizes_tried,reason,right_at,judged_on,id,late,"
    "flags\n";

// A whole class may have handed in the starter.
constexpr std::size_t MOST_CLASSMATES = 5;
constexpr std::size_t LONGEST_FILE_NAME = 200;

// A spreadsheet takes a cell that starts with one of these signs for a formula.
std::string csv_cell(const std::string& raw) {
  std::string text = printable(raw);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != text.npos && contains("=+-@", text.substr(first, 1))) text.insert(0, "'");
  return text.find_first_of(",;\"") == text.npos ? text : '"' + replaced(text, "\"", "\"\"") + '"';
}

int weight_of(const Row& row) {
  return row.judged_on.empty() ? 0 : row.judged_on == EMULATOR ? 1 : 2;
}

std::string flags_of(const Row& row, const std::vector<const Row*>& alike) {
  std::vector<std::string> flags;
  for (const Row* other : alike) {
    const bool is_partner = other->group == row.group && other->download == row.download;
    if (!is_partner) flags.push_back("same-as:" + replaced(other->student.name, " ", "_"));
    if (flags.size() == MOST_CLASSMATES) break;
  }
  if (!row.record.flag.empty()) flags.insert(flags.begin(), row.record.flag);
  for (const std::string& kernel : words_of(row.lab_kernels))
    flags.push_back("same-as-lab:" + kernel);
  return joined(flags, " ");
}

std::string file_name_of(const std::string& name) {
  return printable(replaced(name, "/", "_").substr(0, LONGEST_FILE_NAME));
}

}  // namespace

std::vector<std::string*> Row::fields() {
  std::vector<std::string*> all = record.fields();
  all.insert(all.end(),
             {&student.name, &student.id, &student.late, &student.upload_name, &score, &judged_on,
              &content, &likeness, &lab_kernels, &group, &download, &arrival});
  return all;
}

bool is_same_student(const Student& one, const Student& other) {
  return one.id.empty() || other.id.empty() ? one.name == other.name : one.id == other.id;
}

void Book::enter(const std::string& download, std::vector<Row> rows) {
  long latest = 0;
  for (const Row& row : rows_) latest = std::max(latest, std::atol(row.arrival.c_str()));
  for (Row& row : rows) {
    row.download = download;
    row.arrival = format("%09ld", row.content.empty() ? 0 : latest + 1);
    for (const Row& earlier : rows_) {
      if (earlier.content != row.content || !is_same_student(earlier.student, row.student))
        continue;
      row.arrival = earlier.arrival;
      if (weight_of(earlier) <= weight_of(row)) continue;
      row.record = earlier.record;
      row.score = earlier.score;
      row.judged_on = earlier.judged_on;
    }
  }
  const auto is_replaced = [&](const Row& row) { return row.download == download; };
  rows_.erase(std::remove_if(rows_.begin(), rows_.end(), is_replaced), rows_.end());
  rows_.insert(rows_.end(), rows.begin(), rows.end());
}

std::vector<Row> Book::shown() const {
  std::vector<Row> rows;
  for (const Row& row : rows_) {
    const auto is_newer = [&](const Row& other) {
      return is_same_student(other.student, row.student) && other.download != row.download &&
             std::pair(other.arrival, &other) > std::pair(row.arrival, &row);
    };
    if (std::none_of(rows_.begin(), rows_.end(), is_newer)) rows.push_back(row);
  }
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return counts_before(a.student.name, b.student.name);
  });
  return rows;
}

std::string Book::csv() const {
  const std::vector<Row> rows = shown();
  std::map<std::string, std::vector<const Row*>> alike;
  for (const Row& row : rows) {
    if (!row.likeness.empty()) alike[row.likeness].push_back(&row);
  }
  std::string text = CSV_HEADER;
  for (const Row& row : rows) {
    const Record& record = row.record;
    const std::size_t passed = words_of(record.passed).size();
    std::vector<std::string> cells = {row.student.name,
                                      record.status,
                                      row.score,
                                      record.seconds,
                                      std::to_string(passed),
                                      std::to_string(passed + words_of(record.failed).size()),
                                      record.reason,
                                      record.passed,
                                      row.judged_on,
                                      row.student.id,
                                      row.student.late,
                                      flags_of(row, alike[row.likeness])};
    std::transform(cells.begin(), cells.end(), cells.begin(), csv_cell);
    text += joined(cells, ",") + "\n";
  }
  return text;
}

std::map<std::string, std::string> Book::feedback(bool for_upload) const {
  const std::vector<Row> rows = shown();
  std::multiset<std::string> names;
  for (const Row& row : rows) names.insert(lower_case(row.student.name));
  std::map<std::string, std::string> files;
  for (const Row& row : rows) {
    const Student& student = row.student;
    const bool has_namesake = names.count(lower_case(student.name)) > 1 && !student.id.empty();
    const std::string stem = file_name_of(student.name + (has_namesake ? "_" + student.id : ""));
    std::string name =
        for_upload && !student.upload_name.empty() ? student.upload_name : stem + ".txt";
    for (int copy = 2; files.count(name) != 0; ++copy)
      name = format("%s_%d.txt", stem.c_str(), copy);
    files[name] = row.record.account;
  }
  return files;
}

}  // namespace homework
