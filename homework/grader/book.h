// The class's rows, gathered from every download that has been graded into one folder of results.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "homework/grader/records.h"
#include "homework/grader/sites.h"

namespace homework {

constexpr const char* EMULATOR = "emulator";

struct Row {
  std::vector<std::string*> fields();

  Student student{};
  Record record{};
  std::string score{};
  std::string judged_on{};    // empty if it has not been judged
  std::string content{};      // a hash of the solution's files; empty if there is none
  std::string likeness{};     // see likeness.h
  std::string lab_kernels{};  // that it equals, apart by spaces
  std::string group{};        // the same for students who handed in together
  std::string download{};
  std::string arrival{};  // sorts later for work that was first seen later
};

class Book {
 public:
  explicit Book(const std::string& text = "") : rows_(records_in<Row>(text)) {}
  std::string text() const { return text_of(rows_); }

  // These take the place of all earlier rows from the same download. Work that is unchanged keeps
  // its earlier grade where that says more: one from a GPU, or any in place of none.
  void enter(const std::string& download, std::vector<Row> rows);

  // One for each student, in the order of their names: that of the newest work.
  std::vector<Row> shown() const;

  std::string csv() const;

  // The texts by their files' names: in feedback/, or as the course site wants them.
  std::map<std::string, std::string> feedback(bool for_upload) const;

 private:
  std::vector<Row> rows_;
};

bool is_same_student(const Student& one, const Student& other);

}  // namespace homework
