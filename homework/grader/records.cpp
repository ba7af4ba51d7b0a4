#include "homework/grader/records.h"

#include "homework/grader/score.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {

std::string hash_of(const std::string& text) {
  return format("%016zx", std::hash<std::string>()(text));
}

std::string packed(const std::vector<std::string>& fields) {
  const std::string end(1, '\0');
  std::string text;
  for (const std::string& field : fields) text += replaced(field, end, "?") + end;
  return text;
}

std::vector<std::string> unpacked(const std::string& text) {
  std::vector<std::string> fields = split(text, '\0');
  fields.pop_back();
  return fields;
}

Record::Record(const Verdict& verdict, std::string account)
    : status(status_name(verdict.status)),
      seconds(verdict.seconds),
      passed(sizes_text(verdict.passed)),
      failed(sizes_text(verdict.failed)),
      reason(verdict.short_reason()),
      flag(verdict.no_kernel ? "no-kernel" : ""),
      account(std::move(account)) {}

std::string score_text(const Record& record, const Thresholds& thresholds) {
  if (!record.seconds.empty())
    return format("%.4g", points(std::atof(record.seconds.c_str()), thresholds));
  return is_one_of(record.status, "correct not-checked not-found") ? "" : "0";
}

}  // namespace homework
