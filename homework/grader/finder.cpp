#include "homework/grader/finder.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "homework/grader/archives.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace homework {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr const char* ASSIGNED_NAME = "matmul_kernel.cu";
constexpr std::uintmax_t LARGEST_SOURCE = 2000000;
constexpr int DEEPEST_ARCHIVE = 2;

// Reads files into memory, under names that can stand in an #include.
class Reader {
 public:
  explicit Reader(const Sandbox* sandbox) : sandbox_(sandbox) {}

  // No link is followed out of `home`: one in a student's repository could lead anywhere.
  void read(const std::string& name, const std::string& path, const std::string& home,
            int depth = 0) {
    std::error_code unreadable;
    const std::string real = fs::canonical(path, unreadable);
    if (!starts_with(real + "/", fs::canonical(home, unreadable).string() + "/") ||
        (is_folder(path) && path != home && fs::is_symlink(path))) {
      others.push_back(name + " (a link, which is not followed)");
    } else if (access(path.c_str(), is_folder(path) ? R_OK | X_OK : R_OK) != 0) {
      others.push_back((name.empty() ? "the folder" : name) + " (which you may not read)");
    } else if (is_folder(path)) {
      for (const std::string& inner : list_folder(path)) {
        if (is_litter(base_name(inner))) continue;
        read((name.empty() ? "" : name + "/") + tame(base_name(inner)), inner, home, depth);
      }
    } else if (!fs::is_regular_file(path, unreadable)) {
      others.push_back(name);
    } else if (sandbox_ != nullptr && is_archive(name) && depth < DEEPEST_ARCHIVE) {
      read_archive(name, path, depth);
    } else if (fs::file_size(path, unreadable) > LARGEST_SOURCE) {
      others.push_back(format("%s (over %ju MB)", name.c_str(), LARGEST_SOURCE / 1000000));
    } else {
      add(name, read_file(path));
    }
  }

  static std::string tame(const std::string& name) {
    std::string shown = replaced(replaced(readable_name(name), "\"", "'"), "\\", "_");
    constexpr std::size_t LONGEST = 200;
    return shown.size() <= LONGEST ? shown : printable(shown.substr(shown.size() - LONGEST));
  }

  Sources sources;
  Names others;

 private:
  void read_archive(const std::string& name, const std::string& path, int depth) {
    // Each attempt has a new folder. One that fails twice is no passing trouble of the machine's.
    std::string refusal;
    for (int attempt = 0; attempt < 2; ++attempt) {
      const JobFolder folder(*sandbox_);
      refusal = unpack(path, folder, STUDENT_MEGABYTES, *sandbox_);
      if (refusal.empty()) return read(name, folder.path(), folder.path(), depth + 1);
    }
    others.push_back(name + " (" + refusal + ")");
  }

  void add(std::string name, std::string text) {
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
      text = as_utf8(text, "UTF-16");
    if (starts_with(text, "\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != text.npos) return others.push_back(name);
    while (sources.count(name) != 0) name = "again/" + name;
    sources[name] = text;
  }

  const Sandbox* sandbox_;
};

bool is_cuda(const std::string& name) { return ends_with(plain_name(name), ".cu"); }

// A report may quote the whole solution, but does not begin as a program does.
bool may_be_program(const std::string& name, const std::string& text) {
  const std::string ending = fs::path(plain_name(name)).extension();
  if (is_header(name) || is_one_of(ending, ".cu .c .cc .cpp .cxx .cuda")) return true;
  if (!ending.empty() && ending != ".txt") return false;
  const Tokens tokens(text, Tokens::Directives::kept);
  return tokens[0] == "#" && tokens.is(1, "include define pragma if ifdef ifndef");
}

// Keeps those of which the claim is true, unless that is none.
template <typename Claim>
void prefer(Names& names, const Claim& claim) {
  Names kept;
  std::copy_if(names.begin(), names.end(), std::back_inserter(kept), claim);
  if (!kept.empty()) names = kept;
}

// Whether `name` is where the assignment puts it, and `other` a copy further down, as in old/.
bool stands_above(const std::string& name, const std::string& other) {
  const std::string folder = fs::path(name).remove_filename();
  const std::string other_folder = fs::path(other).remove_filename();
  const bool in_lab = ends_with("/" + folder, "/homework/");
  const std::string top = in_lab ? folder.substr(0, folder.size() - sizeof "homework") : folder;
  if (other_folder == folder || other_folder == top || !starts_with(other, top)) return false;
  const Names way_down = words_of(other.substr(top.size()), "/");
  return std::none_of(way_down.begin(), way_down.end(), is_archive);
}

std::string listing(Names names) {
  constexpr std::size_t SHOWN = 12;
  if (names.size() > SHOWN) {
    names[SHOWN] = format("and %zu more", names.size() - SHOWN);
    names.resize(SHOWN + 1);
  }
  return names.empty() ? "nothing" : joined(names, ", ");
}

}  // namespace

Sources sources_in(const std::string& folder) {
  Reader reader(nullptr);
  if (path_exists(folder)) reader.read(base_name(folder), folder, folder);
  return reader.sources;
}

Finder::Finder(const std::string& lab, const Sandbox& sandbox) : sandbox_(sandbox) {
  for (const auto& [name, text] : sources_in(lab + "/homework")) {
    handouts_.insert(text);
    if (starts_with(name, "homework/steps/") && is_header(name)) steps_[name] = text;
  }
  for (const char* part : {"/matmul.cu", "/kernels"}) {
    for (const auto& [name, text] : sources_in(lab + part)) {
      if (name != "kernels/yours.cu") lab_kernels_.insert(text);
    }
  }
}

Found Finder::find(const Submission& submission) const {
  Reader reader(&sandbox_);
  Names loose;  // STUDENT.cu is as good a name as the assigned one
  for (const Item& item : submission.items) {
    const std::string name = Reader::tame(item.name);
    reader.read(name, item.path, item.path);
    if (item.name == submission.students[0].name + ".cu") loose.push_back(name);
  }
  const auto has_assigned_name = [&](const std::string& name) {
    return plain_name(name) == ASSIGNED_NAME || std::count(loose.begin(), loose.end(), name) > 0;
  };

  // A student's copy of the lab does not bring the lab's kernels back within reach.
  Sources all;
  Names own, everything = reader.others;
  for (const auto& [name, text] : reader.sources) {
    everything.push_back(name);
    if (lab_kernels_.count(text) != 0) continue;
    all[name] = text;
    if (may_be_program(name, text)) own.push_back(name);
  }
  Reader shared(nullptr);
  for (const Item& item : submission.shared_headers)
    shared.read(Reader::tame(item.name), item.path, item.path);
  all.merge(shared.sources);
  for (const auto& header : steps_) {
    const auto has_its_name = [&](const auto& file) {
      return plain_name(file.first) == plain_name(header.first);
    };
    if (std::none_of(all.begin(), all.end(), has_its_name)) all.insert(header);
  }

  const IncludeGraph graph(all);
  std::map<std::string, Sources> programs;
  Names names;
  for (const std::string& name : own) {
    programs[name] = graph.with_includes(name);
    if (defines_solution(programs[name])) names.push_back(name);
  }
  // One that bears the assigned name, and has a slip in it, is for the compiler to explain.
  if (names.empty()) {
    std::copy_if(own.begin(), own.end(), std::back_inserter(names), [&](const std::string& name) {
      return has_assigned_name(name) || (is_cuda(name) && contains(all[name], "matmul_optimized"));
    });
  }
  if (names.empty())
    return {"", {}, "no file defines matmul_optimized. Handed in: " + listing(everything)};

  const auto all_others = [&](const std::string& name, const auto& claim) {
    return std::all_of(names.begin(), names.end(),
                       [&](const std::string& other) { return other == name || claim(other); });
  };
  prefer(names, [&](const std::string& name) {
    return all_others(name,
                      [&](const std::string& other) { return programs[other].count(name) == 0; });
  });
  prefer(names, [&](const std::string& name) { return handouts_.count(all[name]) == 0; });
  prefer(names, is_cuda);
  prefer(names, has_assigned_name);
  prefer(names, [&](const std::string& name) {
    return has_assigned_name(name) &&
           all_others(name, [&](const std::string& other) { return stands_above(name, other); });
  });

  const auto texts_of = [&](const std::string& name) {
    std::set<std::string> texts;
    for (const auto& [path, text] : programs[name]) texts.insert(all[path]);
    return texts;
  };
  if (all_others(names[0],
                 [&](const std::string& other) { return texts_of(other) == texts_of(names[0]); }))
    return {names[0], programs[names[0]]};
  return {"", {}, "more than one file could be the solution: " + listing(names)};
}

}  // namespace homework
