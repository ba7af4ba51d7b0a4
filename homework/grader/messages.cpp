#include "homework/grader/messages.h"

#include <algorithm>
#include <set>

#include "src/common/files.h"
#include "src/common/text.h"

namespace homework {
namespace {

bool holds_any(const std::string& line, std::initializer_list<const char*> parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return contains(line, part); });
}

bool is_error(const std::string& line) {
  return holds_any(line, {": error", "error: ", "error   :", "fatal", "undefined reference",
                          "multiple definition"});
}

bool looks_like_cudas(const std::string& name) {
  for (const char* start :
       {"__", "cuda", "CUDA", "atomic", "make_", "tex1D", "tex2D", "surf2D", "nvcuda", "nvtx",
        "cooperative_groups", "thrust", "curand", "cublas", "CUBLAS", "cuInit", "CU_"}) {
    if (starts_with(name, start)) return true;
  }
  const std::string scalar = trimmed(name, "1234");
  if (scalar != name &&
      is_one_of(
          scalar,
          "char uchar short ushort int uint long ulong longlong ulonglong float double half")) {
    return true;
  }
  return is_one_of(
      name,
      "half texture wmma cg cub clock64 umin umax llmin llmax ullmin ullmax rsqrt rsqrtf fdividef");
}

// cudaMemCpy or __syncthread, for which g++ suggests the real name.
bool is_misspelt(const std::string& name, const std::string& suggestion) {
  const auto bare = [](const std::string& word) {
    return trimmed(replaced(lower_case(word), "_", ""), "s");
  };
  return bare(name) == bare(suggestion);
}

// As in shared_ptr<int>(p, cudaFree). The emulator's calls have one more parameter than CUDA's.
bool points_to_a_call(const std::string& line) {
  return holds_any(line, {"(*)(", "(&)("}) && contains(line, "cuda_emulation::Site)");
}

bool blames_emulator(const std::string& error) {
  const std::string place = error.substr(0, error.find(": "));
  if (holds_any(place, {"src/emulator/", "homework/emulated/"})) return true;
  if (holds_any(error,
                {"'struct cudaDeviceProp' has no member", "is ambiguous", "impossible constraint"}))
    return true;
  if (contains(error, "fatal error: cuda")) return true;
  // A literal 0 that is passed to a kernel for a pointer arrives as an int.
  if (contains(error, "invalid conversion from 'int' to '") && contains(error, "*'")) return true;
  if (contains(error, "cuda_emulation::Launcher<") && contains(error, "<brace-enclosed"))
    return true;
  if (!holds_any(error,
                 {"not declared", "not been declared", "does not name a type", "is not a member of",
                  "is not a namespace-name", "undefined reference", "there are no arguments to"})) {
    return false;
  }
  const std::vector<std::string> parts =
      split(replaced(error.substr(place.size()), "`", "'"), '\'');
  if (parts.size() < 2 || (parts.size() > 3 && contains(error, "did you mean") &&
                           is_misspelt(parts[1], parts[parts.size() - 2]))) {
    return false;
  }
  return looks_like_cudas(parts[1]) ||
         (parts.size() > 3 && contains(error, "member of") && looks_like_cudas(parts[3]));
}

}  // namespace

Messages::Messages(const std::string& output) {
  std::set<std::string> listed;
  bool in_second_list = false;
  for (const std::string& line : lines_of(output)) {
    const std::size_t dots = line.find_first_not_of('.');
    if (dots > 0 && dots != line.npos && line[dots] == ' ') {
      listed.insert(line.substr(dots + 1));
    } else if (starts_with(line, "Multiple include guards")) {
      in_second_list = true;
    } else if (in_second_list && (listed.count(line) != 0 || path_exists(line))) {
      listed.insert(line);
    } else {
      lines.push_back(line.substr(starts_with(line, "./") ? 2 : 0));
    }
  }
  files.assign(listed.begin(), listed.end());
}

std::string Messages::first_error() const {
  const auto found = std::find_if(lines.begin(), lines.end(), is_error);
  if (found == lines.end()) return lines.empty() ? "the compiler stopped" : lines.back();
  for (const char* words : {"undefined reference", "multiple definition"}) {
    if (contains(*found, words)) return split(found->substr(found->find(words)), ';')[0];
  }
  return *found;
}

std::string Messages::lack_of_emulator() const {
  // Only the first: later errors may be mere consequences of it.
  const auto found = std::find_if(lines.begin(), lines.end(), is_error);
  if (found == lines.end()) return "";
  const auto note = std::find_if(
      found, lines.end(), [](const std::string& line) { return contains(line, ": note: "); });
  const bool name_is_taken =
      note != lines.end() && contains(*note, "previous") && starts_with(*note, "src/");
  if (std::any_of(lines.begin(), found + 1, points_to_a_call))
    return "a pointer to one of CUDA's functions, such as cudaFree as a deleter";
  return name_is_taken || blames_emulator(*found) ? *found : "";
}

}  // namespace homework
