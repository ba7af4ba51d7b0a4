// The folder of results. Nothing that an instructor reads there changes until a run has finished.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/grader/book.h"
#include "homework/grader/descriptor.h"

namespace homework {

class Results {
 public:
  // Throws RunError if another run is using the folder.
  explicit Results(const std::string& folder);

  // Each solution's record is kept as soon as it is made, so that a stopped run can go on.
  std::optional<Record> kept(const std::string& key) const;
  void keep(const std::string& key, const Record& record) const;

  // Writes gradebook.csv, feedback/ and feedback.zip. Returns lines that say what it has done.
  std::vector<std::string> publish(const std::string& download, const std::vector<Row>& rows) const;

 private:
  std::string folder_, store_;
  Descriptor lock_;
};

}  // namespace homework
