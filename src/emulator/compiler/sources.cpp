#include "src/emulator/compiler/sources.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"
#include "src/emulator/lacks.h"

namespace emulator::compiler {
namespace {

constexpr int MOST_SOURCE_MEGABYTES = 20;
constexpr int OLDEST_CUDA_ARCH = 500;

// Calls the action with the word after each #, and the token that follows the directive's line.
void for_each_directive(const SourceFile& file,
                        const std::function<void(const Tokens&, int word, int end)>& action) {
  const Tokens tokens(file.text, Tokens::Directives::kept);
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "#" || (i > 0 && tokens.line(i - 1) == tokens.line(i))) continue;
    int end = i;
    while (end < tokens.size() && tokens.line(end) == tokens.line(i)) ++end;
    action(tokens, i + 1, end);
  }
}

struct Inclusion {
  std::string name;
  bool is_quoted;
};

std::vector<Inclusion> inclusions_of(const SourceFile& file) {
  std::vector<Inclusion> inclusions;
  for_each_directive(file, [&](const Tokens& tokens, int word, int end) {
    const std::string name = tokens.spelled(word + 1, end);
    if (tokens[word] != "include" || name.size() < 3 || !contains("<\"", name.substr(0, 1))) return;
    inclusions.push_back({name.substr(1, name.find_first_of(">\"", 1) - 1), name[0] == '"'});
  });
  return inclusions;
}

}  // namespace

std::vector<SourceFile> with_own_headers(const std::string& path,
                                         const std::vector<std::string>& folders,
                                         const std::string& harness) {
  std::vector<SourceFile> files{{path, read_file(path, MOST_SOURCE_MEGABYTES)}};
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::string beside = files[next].path.substr(0, files[next].path.rfind('/') + 1);
    for (const auto& [name, is_quoted] : inclusions_of(files[next])) {
      if (!harness.empty() && starts_with(name, harness)) continue;
      std::vector<std::string> places;
      if (is_quoted) places.push_back(starts_with(name, "/") ? name : beside + name);
      for (const std::string& folder : folders)
        places.push_back(folder == "." ? name : folder + "/" + name);
      const auto found = std::find_if(places.begin(), places.end(), path_exists);
      if (found == places.end()) continue;
      if (std::any_of(files.begin(), files.end(),
                      [&](const SourceFile& file) { return is_same_file(file.path, *found); }))
        continue;
      try {
        files.push_back({*found, read_file(*found, MOST_SOURCE_MEGABYTES)});
      } catch (const RunError&) {
        continue;  // the compiler will say what is wrong with it
      }
    }
  }
  return files;
}

std::vector<std::string> library_headers(const std::vector<SourceFile>& files) {
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    for (const auto& [name, is_quoted] : inclusions_of(file)) {
      if (!is_quoted || is_cuda_header(name)) names.push_back(name);
    }
  }
  return names;
}

void write_cuda_stand_ins(const std::vector<SourceFile>& files, const std::string& folder) {
  for (const std::string& name : library_headers(files)) {
    if (!is_cuda_header(name)) continue;
    const std::string path = folder + "/" + name;
    make_folder(path.substr(0, path.rfind('/')));
    // A .cpp file gets the runtime only by asking for one of these.
    write_file(path, "#include <cuda_runtime.h>\n");
  }
}

std::vector<std::string> defined_macros(const std::vector<SourceFile>& files) {
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    for_each_directive(file, [&](const Tokens& tokens, int word, int /*end*/) {
      if (tokens[word] == "define" && tokens.is_name(word + 1))
        names.emplace_back(tokens[word + 1]);
    });
  }
  return names;
}

std::optional<Finding> branch_by_card(const std::vector<SourceFile>& files, int capability) {
  std::optional<Finding> first;
  for (const SourceFile& file : files) {
    for_each_directive(file, [&](const Tokens& tokens, int word, int end) {
      bool names_arch = false, tells_cards_apart = false;
      for (int i = word + 1; i < end; ++i) {
        names_arch |= tokens[i] == "__CUDA_ARCH__";
        tells_cards_apart |= std::atoi(std::string(tokens[i]).c_str()) > OLDEST_CUDA_ARCH;
      }
      if (first || !tokens.is(word, "if elif") || !names_arch || !tells_cards_apart) return;
      first = finding_at(Finding::Kind::card_dependent, file.path, tokens.line(word),
                         format("cards differ in the branch that they take here. That of "
                                "capability %d.%d is checked, and the other is not.",
                                capability / 10, capability % 10));
    });
  }
  return first;
}

}  // namespace emulator::compiler
