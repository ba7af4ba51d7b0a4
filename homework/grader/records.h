// What is kept of a grading between runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/grader/options.h"
#include "homework/grader/verdict.h"

namespace homework {

std::string hash_of(const std::string& text);

// Texts as one, and back. Each ends with a zero byte, so a record that was cut short is noticed.
std::string packed(const std::vector<std::string>& fields);
std::vector<std::string> unpacked(const std::string& text);

// Of one solution. It holds no score, so that new thresholds need no new runs.
struct Record {
  Record() = default;
  Record(const Verdict& verdict, std::string account);

  std::vector<std::string*> fields() {
    return {&status, &seconds, &passed, &failed, &reason, &flag, &account};
  }

  std::string status, seconds, passed, failed, reason;
  std::string flag;     // no-kernel, or nothing
  std::string account;  // for the student
};

// Any type with such fields().
template <typename T>
std::string text_of(std::vector<T> records) {
  std::vector<std::string> texts;
  for (T& record : records) {
    for (const std::string* field : record.fields()) texts.push_back(*field);
  }
  return packed(texts);
}

template <typename T>
std::vector<T> records_in(const std::string& text) {
  const std::vector<std::string> texts = unpacked(text);
  std::vector<T> records(texts.size() / T().fields().size());
  auto next = texts.begin();
  for (T& record : records) {
    for (std::string* field : record.fields()) *field = *next++;
  }
  return records;
}

// Empty where only a GPU or the instructor could tell.
std::string score_text(const Record& record, const Thresholds& thresholds);

}  // namespace homework
