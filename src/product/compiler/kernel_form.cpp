#include "src/product/compiler/kernel_form.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/compiler/outline.h"

namespace kernel_compiler {
namespace {

using emulator::compiler::declarators_in;

constexpr std::size_t NONE = std::string::npos;
constexpr const char* WARP_CALLS_WITHOUT_MASK =
    "__shfl_down __shfl_up __shfl_xor __shfl __ballot __any __all";

bool has_kernels_form(const Tokens& tokens, int name) {
  int first = name;
  while (!tokens.is(first, "template ; }")) --first;
  int close = first + 2;
  while (!tokens.is(close, "> ;")) close = tokens.after(close);
  return tokens[first] == "template" && declarators_in(tokens, first + 2, close).size() >= 2 &&
         tokens[name + 1] == "(" &&
         declarators_in(tokens, name + 2, tokens.partner(name + 1)).size() == 9;
}

}  // namespace

std::string form_problem(const SourceFile& file, const std::string& kernel,
                         const std::string& error) {
  const Tokens tokens(file.text);
  const int none = tokens.size();
  const std::string multiply = "multiply_" + kernel;
  const std::string tiling = "tiling_" + kernel;
  const auto find_if = [&](const std::function<bool(int)>& fits) {
    int i = 0;
    while (i < none && !fits(i)) ++i;
    return i;
  };
  const auto find = [&](const std::string& words) {
    return find_if([&](int i) { return tokens.is(i, words); });
  };
  const auto at = [&](int i, const std::string& text) {
    return format("%s:%d: %s", file.path.c_str(), tokens.line(i), text.c_str());
  };
  if (file.text.find('\0') != NONE) return at(none, "save this file as UTF-8, not UTF-16.");

  const int main = find_if([&](int i) { return tokens[i] == "main" && tokens[i + 1] == "("; });
  if (main != none && file.path != "matmul.cu") {
    return at(main, "this is a whole program, which runs with: make emulate FILE=" + file.path +
                        ". For the lab, keep only " + multiply + " and " + tiling +
                        " (docs/your-kernel.md).");
  }
  const int launch = find_if([&](int i) { return tokens.three(i, "<"); });
  const int host_code =
      launch != none ? launch : find("cudaError_t cudaMalloc cudaMemcpy cudaStream_t");
  if (host_code != none && file.path != "matmul.cu") {
    return at(host_code,
              "drop the launcher and other host code, as the lab has its own, and keep " +
                  multiply + " and " + tiling + " (docs/your-kernel.md).");
  }
  for (const std::string& old : words_of(WARP_CALLS_WITHOUT_MASK)) {
    if (find(old) == none || !contains(error, old)) continue;
    return at(find(old), "CUDA has dropped " + old + ". Write " + old +
                             "_sync(0xffffffff, ...), where the mask names the lanes that come.");
  }
  const int name = find(multiply);
  if (contains(error, "host function call cannot be configured"))
    return at(name, multiply + " is launched, so it needs __global__.");
  const bool has_other_types =
      starts_with(error, HARNESS) && contains(error, multiply) && contains(error, " matches ");
  if (name == none || has_other_types || !has_kernels_form(tokens, name)) {
    return at(name == none ? find("__global__") : name,
              "declare the kernel as: template <typename T, int BLOCK> __global__ void " +
                  multiply +
                  "(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc)");
  }
  const int tiling_name = find(tiling);
  for (int i = tiling_name; tiling_name != none && !tokens.is(i, "; }"); --i) {
    if (tokens[i] == "constexpr") return "";
  }
  return at(tiling_name, "say how to launch the kernel, with: constexpr Tiling " + tiling +
                             "(int block) { return {block, block, block, block}; }");
}

// ptxas error : Entry function '_ZN9gpu_yours14multiply_yoursIdLi16EEEv...' uses too much shared
// data (0x10000 bytes, 0xc000 max)
std::vector<LeftOut> with_too_much_shared(const std::string& log, const std::string& kernel) {
  std::vector<LeftOut> refused;
  const std::string name = "multiply_" + kernel + "I";
  for (const std::string& line : lines_of(log)) {
    const std::size_t at = line.find(name);
    const std::size_t size = line.find("too much shared data (");
    if (at == NONE || size == NONE || size < at) continue;
    const char* const arguments = &line[at + name.size()];
    const Type type = *arguments == 'f'   ? Type::float32
                      : *arguments == 'd' ? Type::float64
                                          : Type::int32;
    const double bytes = std::strtod(&line[line.find('(', size) + 1], nullptr);
    refused.push_back({type, std::atoi(arguments + 3),
                       format("for %s, %.4g KB of static shared memory is over the 48 KB that any "
                              "card allows.",
                              name_of(type), bytes / 1024)});
  }
  return refused;
}

}  // namespace kernel_compiler
