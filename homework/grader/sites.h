// Whose files are whose, in a folder as a course site or an instructor has laid it out.
#pragma once

#include <string>
#include <vector>

namespace homework {

struct Student {
  std::string name;
  std::string id{};           // the site's
  std::string late{};         // "yes", or nothing
  std::string upload_name{};  // what the site wants the feedback to be called, if it cares
};

// A file or a folder, under the name that the student gave it. A folder's may be empty.
struct Item {
  std::string name, path;
};

struct Submission {
  std::vector<Student> students;  // more than one for a group
  std::vector<Item> items{};
  std::vector<Item> shared_headers{};  // that lie beside loose files, and belong to nobody
};

struct Download {
  std::vector<Submission> submissions;
  std::vector<std::string> left_out;  // names that belong to no student
};

// An archive may have one more folder around everything.
Download read_download(const std::string& folder, bool was_archive);

// What Macs, editors and git leave behind.
bool is_litter(const std::string& name);

// A name that is not UTF-8 is taken for Latin-1, which old zip files unpack to.
std::string readable_name(const std::string& name);

}  // namespace homework
