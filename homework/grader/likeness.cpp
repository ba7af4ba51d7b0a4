#include "homework/grader/likeness.h"

#include <set>

#include "homework/grader/finder.h"
#include "homework/grader/records.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace homework {
namespace {

// Fewer tokens than this are too few to call a copy.
constexpr int SHORTEST_KERNEL = 40;

// A name that the language or CUDA has chosen, and so not one that could have been changed.
bool is_fixed(const std::string& name, bool is_member) {
  return (is_member && is_one_of(name, "x y z w")) || starts_with(name, "__") ||
         starts_with(name, "cuda") || starts_with(name, "atomic") ||
         is_one_of(name, "threadIdx blockIdx blockDim gridDim min max const break continue sizeof");
}

class Code {
 public:
  explicit Code(const std::string& text)
      : text_(replaced(replaced(text, "\\\r\n", " "), "\\\n", " ")),
        tokens_(text_, Tokens::Directives::kept) {
    for (int i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i] == "typename" || tokens_[i] == "using") types_.emplace(tokens_[i + 1]);
    }
  }

  // One for each declaration at the top, since each may have had its names changed differently.
  std::vector<std::string> likenesses_of_declarations() const {
    std::vector<std::string> parts;
    int start = 0;
    for (int i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i] == "#" && (tokens_[i + 1] == "include" || tokens_[i + 2] == "once")) {
        if (i > start) parts.push_back(likeness(start, i));
        const bool bracketed = tokens_[i + 2] == "<";
        for (i += 2; bracketed && i < tokens_.size() && tokens_[i] != ">";) ++i;
        start = i + 1;
      } else if (tokens_[i] == "{" || tokens_[i] == ";" || i + 1 == tokens_.size()) {
        if (tokens_[i] == "{") i = tokens_.partner(i);
        parts.push_back(likeness(start, i + 1));
        start = i + 1;
      }
    }
    return parts;
  }

  // The likeness of each kernel's body, and the kernel's name.
  std::map<std::string, std::string> kernels() const {
    std::map<std::string, std::string> found;
    for (int i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i] != "__global__") continue;
      std::string name;
      for (; tokens_[i] != "{" && tokens_[i] != ";"; ++i) {
        if (tokens_[i] != "(") continue;
        name = tokens_[i - 1];
        i = tokens_.partner(i);
      }
      const int end = tokens_.partner(i);
      if (end - i >= SHORTEST_KERNEL) found[likeness(i, end)] = name;
    }
    return found;
  }

 private:
  // Names become numbers, in the order of their first use. The lab's T is a name for int.
  std::string likeness(int start, int end) const {
    std::map<std::string, std::size_t> numbers;
    std::string text;
    for (int i = start; i < end; ++i) {
      std::string word(tokens_[i]);
      if (types_.count(word) != 0) {
        if (tokens_[i - 1] == "unsigned") continue;
        word = "int";
      } else if (word[0] == '"') {
        word = "\"";
      } else if (tokens_.is_name(i) && !is_fixed(word, tokens_[i - 1] == ".")) {
        word = "$" + std::to_string(numbers.emplace(word, numbers.size()).first->second);
      }
      text += word + " ";
    }
    return text;
  }

  std::string text_;
  Tokens tokens_;
  std::set<std::string> types_ = {"int", "unsigned"};
};

}  // namespace

std::string likeness_of(const Sources& sources) {
  std::multiset<std::string> parts;
  for (const auto& [name, text] : sources) {
    for (const std::string& part : Code(text).likenesses_of_declarations()) parts.insert(part);
  }
  return parts.empty() ? "" : hash_of(joined({parts.begin(), parts.end()}, "\n"));
}

LabKernels::LabKernels(const std::string& lab) {
  for (const char* part : {"/matmul.cu", "/kernels"}) {
    for (const auto& [path, text] : sources_in(lab + part)) {
      if (path == "kernels/yours.cu") continue;
      // A rung is a kernel of matmul.cu, a file in kernels/, or a folder there.
      const std::vector<std::string> steps = words_of(path, "/.");
      for (const auto& [likeness, name] : Code(text).kernels()) {
        name_by_likeness_[likeness] =
            steps[0] == "kernels" ? steps[1] : replaced(name, "multiply_", "");
      }
    }
  }
}

std::vector<std::string> LabKernels::copied_in(const Sources& sources) const {
  std::set<std::string> names;
  for (const auto& [path, text] : sources) {
    for (const auto& [likeness, own_name] : Code(text).kernels()) {
      const auto found = name_by_likeness_.find(likeness);
      if (found != name_by_likeness_.end()) names.insert(found->second);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace homework
