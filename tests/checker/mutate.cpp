// Writes mutants of the shared and register kernels, each with one barrier, guard or index changed.
// Usage: mutate SEED COUNT >FILE, from the project's root. judge_mutants.cpp checks them.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace {

struct Mutant {
  std::string kernel, text, change;
  int line;
};

// A name may be mistaken for any other of its group that the kernel has declared by then.
constexpr const char* LIKE_NAMES[] = {"x y",         "row col",  "m n k",
                                      "lda ldb ldc", "i j step", "first_row first_col"};

std::string text_of(const std::string& path, const std::string& kernel) {
  const std::string file = read_file(path);
  const std::size_t name = file.find("void multiply_" + kernel);
  const std::size_t start =
      path == "matmul.cu" ? file.rfind("template", name) : file.find("constexpr");
  return file.substr(start, file.find('\n', file.find("tiling_" + kernel, name)) - start);
}

class Mutator {
 public:
  Mutator(const std::string& path, const std::string& kernel)
      : kernel_(kernel), text_(text_of(path, kernel)), tokens_(text_) {}

  void add_all(std::vector<Mutant>& mutants) {
    int at = 0;
    while (!is(at, "multiply_" + kernel_)) ++at;
    const int body = tokens_.partner(at + 1) + 1;
    for (at = body; at < tokens_.partner(body); ++at) {
      mutate_barrier(at);
      mutate_guard(at);
      mutate_index(at);
    }
    mutants.insert(mutants.end(), mutants_.begin(), mutants_.end());
  }

 private:
  bool is(int at, const std::string& words) const { return tokens_.is(at, words); }

  void replace(int first, int last, const std::string& words) {
    const std::size_t start = tokens_.offset(first);
    const std::size_t length = tokens_.offset(last) + tokens_[last].size() - start;
    mutants_.push_back({kernel_, std::string(text_).replace(start, length, words),
                        text_.substr(start, length) + " -> " + words, tokens_.line(first)});
  }

  void mutate_barrier(int at) {
    if (!is(at, "__syncthreads")) return;
    for (const char* words : {"", "__syncwarp()", "__threadfence_block()",
                              "if (x == 0) __syncthreads()", "if (k0 > 0) __syncthreads()"}) {
      replace(at, at + 2, words);
    }
  }

  void mutate_guard(int at) {
    if (is(at, "&") && is(at + 1, "&")) replace(at, at + 1, "||");
    if (!is(at, "<")) return;
    const std::string bound(tokens_[at + 1]);
    replace(at, at, "<=");
    replace(at + 1, at + 1, bound + " - 1");
    if (!is(at + 2, ";")) replace(at + 1, at + 1, "1 << 30");  // as good as no guard
  }

  // Within the braces that hold `at`, or those around them.
  bool is_declared(const std::string& name, int at) const {
    int depth = 0;
    int least = 0;
    for (; at > 1; --at) {
      depth += is(at, "}") ? 1 : is(at, "{") ? -1 : 0;
      least = std::min(least, depth);
      const bool is_loops = is(at - 2, "(");
      if (depth == least && is(at, name) && is(at - 1, "int") && (!is_loops || least < 0))
        return true;
    }
    return false;
  }

  void mutate_index(int at) {
    if (is(at - 1, "int +") && (is(at - 1, "int") || is(at - 2, "+"))) return;
    const std::string word(tokens_[at]);
    if (word == "]" && !is(at - 1, "BLOCK TILE DEPTH OWNED")) {
      replace(at, at, " + 1]");
      replace(at, at, " - 1]");
    }
    if (word == "k0" && is(at + 1, "+") && !is(at + 2, "=")) replace(at, at + 1, "");
    if (is(at - 1, ".") && is(at, "x y")) return replace(at, at, word == "x" ? "y" : "x");
    for (const char* group : LIKE_NAMES) {
      if (!is(at, group) || is(at + 1, "<")) continue;
      for (const std::string& other : words_of(group)) {
        if (other != word && is_declared(other, at)) replace(at, at, other);
      }
    }
  }

  std::string kernel_, text_;
  Tokens tokens_;
  std::vector<Mutant> mutants_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::vector<Mutant> mutants;
  Mutator("matmul.cu", "shared").add_all(mutants);
  Mutator("kernels/registers.cu", "registers").add_all(mutants);
  std::mt19937 random(std::atoi(argv[1]));
  for (std::size_t i = mutants.size(); i > 1; --i) std::swap(mutants[i - 1], mutants[random() % i]);
  mutants.resize(std::min<std::size_t>(mutants.size(), std::atoi(argv[2])));

  std::puts("#include <cuda_runtime.h>\n#include \"tests/checker/mutants.h\"");
  int number = 0;
  for (const auto& [kernel, text, change, line] : mutants) {
    std::printf(
        "namespace { namespace mutant_%d {\n#line 1 \"mutant.cu\"\n%s\nADD_MUTANT(%s, %s, %d)\n} "
        "}\n",
        ++number, text.c_str(), kernel.c_str(), literal_of(change).c_str(), line);
  }
}
