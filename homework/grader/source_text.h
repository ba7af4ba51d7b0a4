// What can be told of a submission's sources without compiling them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace homework {

// Each file's text, by its path among the student's own.
using Sources = std::map<std::string, std::string>;

std::string as_utf8(const std::string& bytes, const char* encoding);

bool is_header(const std::string& name);

// In lower case, and without the "-1", " (1)" or ".txt" that sites and browsers add.
std::string plain_name(const std::string& path);

// Which of a student's files include which.
class IncludeGraph {
 public:
  explicit IncludeGraph(const Sources& all);

  // `main` and all that it includes. Where an #include does not lead to its file, because that was
  // renamed or moved, it is mended.
  Sources with_includes(const std::string& main) const;

 private:
  std::string resolve(const std::string& name, const std::string& includer) const;
  void mend(const std::string& path, std::string& text);
  void collect(const std::string& path, Sources& found) const;

  Sources mended_;
  std::map<std::string, std::vector<std::string>> by_plain_name_, includes_of_;
};

// Whether these files between them give matmul_optimized a body, if only through a macro.
bool defines_solution(const Sources& sources);

}  // namespace homework
