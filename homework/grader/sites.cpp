#include "homework/grader/sites.h"

#include <algorithm>
#include <map>
#include <set>

#include "homework/grader/pattern.h"
#include "homework/grader/source_text.h"
#include "src/common/files.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr const char* GRADESCOPE_ROSTER = "submission_metadata.yml";

// NAME_[LATE_]USER_FILE_name, or NAME_[LATE_]USER_text.html for what was typed into the page.
const Pattern CANVAS(
    "^([^_]*(_[^_0-9L][^_]*)*)_(LATE_)?([0-9]+)_(([0-9]+)_(.+)|(text|link)\\.html)$");
// A folder, or with the file's own name after it where Moodle was told to make no folders.
const Pattern MOODLE("^(.+)_([0-9]+)_assignsubmission_[a-z]+(_(.*))?$");
const Pattern GRADESCOPE("^submission_([0-9]+)$");
// Around all the repositories of `gh classroom clone`, or all of an export from Gradescope.
const Pattern WRAPPER("-submissions$|^assignment_[0-9]+_export$");

std::vector<std::string> entries_of(const std::string& folder) {
  std::vector<std::string> paths = list_folder(folder);
  const auto litter = [](const std::string& path) { return is_litter(base_name(path)); };
  paths.erase(std::remove_if(paths.begin(), paths.end(), litter), paths.end());
  return paths;
}

// Canvas numbers every file differently, which tells its names from cs_101_2026_ann.cu.
bool is_from_canvas(const std::vector<std::string>& paths) {
  std::set<std::string> numbers;
  std::size_t files = 0;
  for (const std::string& path : paths) {
    const std::vector<std::string> parts = CANVAS.groups_in(base_name(path));
    if (parts.empty() || is_folder(path)) continue;
    ++files;
    numbers.insert(parts[4] + "_" + parts[6]);
  }
  return 2 * files >= paths.size() && 2 * numbers.size() > files;
}

// A lone folder is otherwise the one student who has handed in.
bool is_wrapper(const std::string& folder, bool was_archive) {
  if (!is_folder(folder) || MOODLE.is_in(base_name(folder))) return false;
  const std::vector<std::string> paths = entries_of(folder);
  const auto any = [&](const auto& claim) {
    return std::any_of(paths.begin(), paths.end(),
                       [&](const std::string& path) { return claim(base_name(path)); });
  };
  if (any([](const std::string& name) { return is_one_of(name, "matmul_kernel.cu homework"); }))
    return false;
  return was_archive || WRAPPER.is_in(base_name(folder)) ||
         (!paths.empty() && is_from_canvas(paths)) ||
         any([](const std::string& name) { return MOODLE.is_in(name) || GRADESCOPE.is_in(name); });
}

std::string unquoted(const std::string& value) {
  if (value.size() < 2 || !contains("'\"", value.substr(0, 1))) return value;
  const std::string inside = value.substr(1, value.size() - 2);
  return value[0] == '\'' ? replaced(inside, "''", "'") : replaced(inside, "\\\"", "\"");
}

// Reads only this much of the YAML:
//   submission_301:
//     :submitters:
//     - :name: Student One
//       :sid: '17'
std::map<std::string, std::vector<Student>> read_roster(const std::string& path) {
  std::map<std::string, std::vector<Student>> roster;
  const Pattern field("^  ([- ]) :([a-z_]+): *(.*)$");
  std::string folder;
  bool in_submitters = false;
  for (const std::string& line : lines_of(path_exists(path) ? read_file(path) : "")) {
    if (starts_with(line, "submission_")) folder = trimmed(line, ": ");
    if (!starts_with(line, "  -") && !starts_with(line, "   "))
      in_submitters = trimmed(line) == ":submitters:";
    const std::vector<std::string> parts = in_submitters ? field.groups_in(line) : words_of("");
    if (parts.empty()) continue;
    std::vector<Student>& students = roster[folder];
    if (parts[1] == "-" || students.empty()) students.push_back({folder});
    if (parts[2] == "name") students.back().name = readable_name(unquoted(trimmed(parts[3])));
    if (parts[2] == "sid") students.back().id = printable(unquoted(trimmed(parts[3])));
  }
  return roster;
}

class Sorter {
 public:
  explicit Sorter(const std::string& folder)
      : paths_(entries_of(folder)),
        canvas_(is_from_canvas(paths_)),
        roster_(read_roster(folder + "/" + GRADESCOPE_ROSTER)) {}

  Download sort() {
    for (const std::string& path : paths_) {
      const std::string name = readable_name(base_name(path));
      if (!by_site(name, path) && name != GRADESCOPE_ROSTER) by_name(name, path);
    }
    for (auto& [key, submission] : submissions_) {
      const auto is_loose = [](const Item& item) { return !is_folder(item.path); };
      if (std::any_of(submission.items.begin(), submission.items.end(), is_loose))
        submission.shared_headers = headers_;
      download_.submissions.push_back(std::move(submission));
    }
    return download_;
  }

 private:
  Submission& add(const std::string& key, const std::vector<Student>& students, const Item& item) {
    Submission& submission = submissions_.emplace(key, Submission{students}).first->second;
    submission.items.push_back(item);
    return submission;
  }

  bool by_site(const std::string& name, const std::string& path) {
    if (const auto parts = MOODLE.groups_in(name); !parts.empty()) {
      const std::string upload = parts[1] + "_" + parts[2] + "_assignsubmission_file_/feedback.txt";
      add("/" + parts[2], {{parts[1], parts[2], "", upload}}, {parts[4], path});
    } else if (const auto parts = CANVAS.groups_in(name); canvas_ && !parts.empty()) {
      const std::string& own = parts[6].empty() ? parts[5] : parts[7];
      Student& student = add("/" + parts[4], {{parts[1], parts[4]}}, {own, path}).students[0];
      if (!parts[3].empty()) student.late = "yes";
      if (!parts[6].empty())
        student.upload_name = name.substr(0, name.size() - own.size()) + "feedback.txt";
    } else if (const auto parts = GRADESCOPE.groups_in(name); !parts.empty() && is_folder(path)) {
      std::vector<Student>& students = roster_[name];
      if (students.empty()) students.push_back({name, parts[1]});
      add(name, students, {"", path});
    } else {
      return false;
    }
    return true;
  }

  // STUDENT/, STUDENT.cu, STUDENT.cu.txt, STUDENT.tar.gz
  void by_name(const std::string& name, const std::string& path) {
    static const Pattern work(
        "^(.+)\\.(cu|c|cc|cpp|ipynb|zip|tar|tgz|tbz2|txz|7z|rar)(\\.[a-z0-9]+)?$");
    if (is_folder(path)) {
      add(name, {{name}}, {"", path});
    } else if (const auto parts = work.groups_in(lower_case(name)); !parts.empty()) {
      std::string student = name.substr(0, parts[1].size());
      if (ends_with(parts[1], ".cu") || ends_with(parts[1], ".tar"))
        student.resize(student.rfind('.'));
      add(student, {{student}}, {name, path});
    } else if (is_header(name)) {
      headers_.push_back({name, path});
    } else {
      download_.left_out.push_back(name);
    }
  }

  std::vector<std::string> paths_;
  bool canvas_;
  std::map<std::string, std::vector<Student>> roster_;
  std::map<std::string, Submission> submissions_;
  std::vector<Item> headers_;
  Download download_;
};

}  // namespace

Download read_download(const std::string& folder, bool was_archive) {
  const std::vector<std::string> paths = entries_of(folder);
  if (paths.size() == 1 && is_wrapper(paths[0], was_archive)) return read_download(paths[0], false);
  return Sorter(folder).sort();
}

bool is_litter(const std::string& name) {
  static const Pattern litter("^[.#]|~$|\\.(bak|orig|swp)$|^(__MACOSX|Thumbs\\.db|desktop\\.ini)$");
  return litter.is_in(name);
}

std::string readable_name(const std::string& name) {
  const std::string shown = printable(name);
  return shown.size() == name.size() ? shown : printable(as_utf8(name, "ISO-8859-1"));
}

}  // namespace homework
