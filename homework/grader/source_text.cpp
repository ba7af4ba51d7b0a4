#include "homework/grader/source_text.h"

#include <iconv.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "homework/grader/pattern.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

constexpr const char* ENTRY_POINT = "matmul_optimized";

bool gives_a_body(const std::string& code, const std::set<std::string>& names) {
  const Tokens tokens(code);
  for (int i = 0; i < tokens.size(); ++i) {
    if (names.count(std::string(tokens[i])) == 0) continue;
    int next = tokens[i + 1] == "(" ? tokens.partner(i + 1) + 1 : i + 1;
    while (tokens[next] == "noexcept" || tokens[next] == "try") ++next;
    if (tokens[next] == "{" || tokens[next] == "->") return true;
  }
  return false;
}

}  // namespace

std::string as_utf8(const std::string& bytes, const char* encoding) {
  std::string from = bytes;
  std::string to(2 * bytes.size(), '\0');
  char* in = from.data();
  char* out = to.data();
  std::size_t left = from.size();
  std::size_t room = to.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &in, &left, &out, &room);
  iconv_close(converter);
  return to.substr(0, to.size() - room);
}

bool is_header(const std::string& name) {
  return is_one_of(fs::path(plain_name(name)).extension(), ".h .hh .hpp .cuh .inc .inl");
}

std::string plain_name(const std::string& path) {
  static const Pattern numbered("^(.+)(-[0-9]+|\\([0-9]+\\))(\\.[a-z]+)$");
  std::string name = lower_case(base_name(path));
  if (ends_with(name, ".txt") && name.find('.') < name.rfind('.')) name.resize(name.rfind('.'));
  const std::vector<std::string> parts = numbered.groups_in(name);
  return parts.empty() ? name : trimmed(parts[1]) + parts[3];
}

IncludeGraph::IncludeGraph(const Sources& all) : mended_(all) {
  for (const auto& [path, text] : all) by_plain_name_[plain_name(path)].push_back(path);
  for (auto& [path, text] : mended_) mend(path, text);
}

// The student's file that `#include "name"` in `includer` means, or nothing.
std::string IncludeGraph::resolve(const std::string& name, const std::string& includer) const {
  const std::string wanted = replaced(name, "\\", "/");
  std::string beside = (fs::path(includer).parent_path() / wanted).lexically_normal();
  if (mended_.count(beside) != 0) return beside;
  // A whole copy of the lab holds stand-ins for these.
  if (wanted == "matmul.h" || starts_with(wanted, "cuda_runtime") || wanted == "cuda.h") return "";

  const auto named_so = by_plain_name_.find(plain_name(wanted));
  if (named_so == by_plain_name_.end()) return "";
  std::vector<std::string> exact, alike;
  for (const std::string& path : named_so->second) {
    if (path == includer || contains(path, "emulator/include/")) continue;
    alike.push_back(path);
    if (ends_with("/" + path, "/" + wanted)) exact.push_back(path);
  }
  return exact.size() == 1 ? exact[0] : alike.size() == 1 ? alike[0] : "";
}

void IncludeGraph::mend(const std::string& path, std::string& text) {
  // A macro may name the file for a later #include.
  static const Pattern include(
      "^[^/\"]*#[ \t]*(include|define[ \t]+[A-Za-z0-9_]+)[ \t]*\"([^\"]+)\"");
  std::vector<std::string>& includes = includes_of_[path];
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) {
    const auto parts = contains(line, "#") ? include.groups_in(line) : words_of("");
    if (parts.empty() || (parts[1] != "include" && !is_header(parts[2]))) continue;
    const std::string other = resolve(parts[2], path);
    if (other.empty()) continue;
    const fs::path way =
        fs::path("/" + other).lexically_relative(fs::path("/" + path).parent_path());
    line = replaced(line, '"' + parts[2] + '"', '"' + way.string() + '"');
    includes.push_back(other);
  }
  text = joined(lines, "\n");
}

void IncludeGraph::collect(const std::string& path, Sources& found) const {
  if (!found.emplace(path, mended_.at(path)).second) return;
  for (const std::string& other : includes_of_.at(path)) collect(other, found);
}

Sources IncludeGraph::with_includes(const std::string& main) const {
  Sources found;
  collect(main, found);
  return found;
}

bool defines_solution(const Sources& sources) {
  static const Pattern macro("^[ \t]*#[ \t]*define[ \t]+([A-Za-z0-9_]+)(.*matmul_optimized.*)");
  const auto names_it = [](const auto& file) { return contains(file.second, ENTRY_POINT); };
  if (std::none_of(sources.begin(), sources.end(), names_it)) return false;

  std::set<std::string> names = {ENTRY_POINT};
  std::string code;
  for (const auto& [path, text] : sources)
    code += replaced(replaced(text, "\\\r\n", " "), "\\\n", " ") + "\n";
  for (const std::string& line : lines_of(code)) {
    const auto parts = contains(line, ENTRY_POINT) ? macro.groups_in(line) : words_of("");
    if (parts.empty()) continue;
    if (gives_a_body(parts[2], names)) return true;
    names.insert(parts[1]);
  }
  return gives_a_body(code, names);
}

}  // namespace homework
