#include "src/emulator/compiler/reading.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace kernel_compiler {
namespace {

constexpr std::size_t NONE = std::string::npos;
constexpr int MOST_SOURCE_MEGABYTES = 20;
constexpr const char* HARNESS = "src/product/";
constexpr const char* WARP_CALLS_WITHOUT_MASK =
    "__shfl_down __shfl_up __shfl_xor __shfl __ballot __any __all";

// What the shim lacks, and how the names that belong to it begin.
constexpr std::pair<const char*, const char*> LACKS[] = {
    {"wmma", "nvcuda wmma"},
    {"half precision",
     "half __half __hadd __hsub __hmul __hfma __high __low __float2half __floats2half nv_bfloat "
     "__nv_ __float2bfloat __bfloat __float_to_tf32"},
    {"NVIDIA's libraries", "cub:: thrust:: cutlass:: cute:: cublas curand"},
    {"textures", "tex1D tex2D tex3D surf1D surf2D cudaTexture cudaSurface"},
    {"clusters", "__cluster cluster_group this_cluster"},
    {"this part of CUDA's library", "cuda:: cooperative_groups:: cg:: coalesced_ CUtensorMap"},
    {"this intrinsic",
     "__funnelshift __byte_perm __dp2a __dp4a __sad __usad __vadd __vsub __vabs __vmax __vmin "
     "__cvta_ __isShared __isGlobal __mbarrier __match_all __uni_sync __fns __mul64hi __umul64hi "
     "__fadd_r __fsub_r __fmul_r __fdiv_r __fmaf_r __dadd_r __dsub_r __dmul_r __ddiv_r __fma_r "
     "__float2 __double2 __int2 __uint2 __ll2 __ull2 __hiloint __brevll __frsqrt clock64"},
};

// The text between the marks in a line "#include <...>" or with quotes; or empty.
std::string included_by(const std::string& line, const char* marks) {
  const std::string text = trimmed(line);
  if (!starts_with(text, "#")) return "";
  const std::string directive = trimmed(text.substr(1));
  if (!starts_with(directive, "include")) return "";
  const std::string name = trimmed(directive.substr(sizeof "include" - 1));
  if (name.empty() || name[0] != marks[0]) return "";
  return name.substr(1, name.find(marks[1], 1) - 1);
}

bool is_error(const std::string& line) {
  return !starts_with(line, " ") && (contains(line, ": error") || contains(line, " error: ") ||
                                     starts_with(line, "ptxas error"));
}

bool is_warning(const std::string& line) {
  return !starts_with(line, " ") && contains(line, ": warning: ");
}

// From g++'s "./file:3:7: error: what" or nvcc's "file(3): error: what".
std::string in_one_form(std::string line) {
  while (starts_with(line, "./")) line.erase(0, 2);
  const std::size_t close = line.find("): ");
  const std::size_t open = line.find('(');
  if (close != NONE && close < line.find("error") && open < close) {
    line = line.substr(0, open) + ":" + line.substr(open + 1, close - open - 1) +
           line.substr(close + 1);
  }
  return line;
}

std::string each_once(const std::string& log, const std::string& kind,
                      bool (*is_of_kind)(const std::string&)) {
  constexpr std::size_t MOST_MESSAGES = 8;
  std::set<std::string> places;
  std::string brief;
  std::string use;  // g++ says beforehand which line led into a header
  bool is_wanted = false;
  for (const std::string& line : lines_of(log)) {
    const std::string text = in_one_form(line);
    if (is_of_kind(line)) {
      // After a stray brace, all that follows the kernel's file is wrong too.
      const bool is_sequel = !places.empty() && starts_with(text, HARNESS);
      is_wanted = !is_sequel && places.size() < MOST_MESSAGES &&
                  places.insert(text.substr(0, text.find(" " + kind))).second;
      const bool is_in_header = starts_with(text, "/") || starts_with(text, "src/");
      if (is_wanted && is_in_header) brief += use;
    } else if (!starts_with(line, " ") || contains(line, "instantiation of")) {
      is_wanted = false;
      if (contains(line, "required from") && !starts_with(text, "/") &&
          !starts_with(text, "src/")) {
        use = text.substr(0, text.find(' ')) + " this line leads to the next " + kind + "\n";
      }
    }
    if (is_wanted && !contains(line, "detected during")) brief += text + "\n";
  }
  return brief;
}

// The number of parameters in the list that opens here, with ( or <.
int count_parameters(const std::vector<Token>& tokens, std::size_t opening) {
  const std::string_view closing = tokens[opening].text == "<" ? ">" : ")";
  int count = 1;
  for (std::size_t at = opening + 1; at < tokens.size() && tokens[at].text != closing; ++at) {
    if (tokens[at].text == "(") at = partner_of(tokens, at);
    if (at < tokens.size() && tokens[at].text == ",") ++count;
  }
  return count;
}

bool has_kernels_form(const std::vector<Token>& tokens, std::size_t name) {
  std::size_t first = name;
  while (first > 0 && tokens[first].text != "template" && tokens[first].text != ";" &&
         tokens[first].text != "}") {
    --first;
  }
  return tokens[first].text == "template" && count_parameters(tokens, first + 1) >= 2 &&
         name + 1 < tokens.size() && count_parameters(tokens, name + 1) == 9;
}

}  // namespace

std::vector<SourceFile> with_own_headers(const std::string& path) {
  std::vector<SourceFile> files{{path, read_file(path, MOST_SOURCE_MEGABYTES)}};
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::string folder = files[next].path.substr(0, files[next].path.rfind('/') + 1);
    for (const std::string& line : lines_of(files[next].text)) {
      const std::string name = included_by(line, "\"\"");
      const std::string found = path_exists(folder + name) ? folder + name : name;
      if (name.empty() || starts_with(name, "src/") || !path_exists(found)) continue;
      const auto is_it = [&](const SourceFile& file) { return is_same_file(file.path, found); };
      if (std::any_of(files.begin(), files.end(), is_it)) continue;
      files.push_back({found, read_file(found, MOST_SOURCE_MEGABYTES)});
    }
  }
  return files;
}

std::vector<std::string> library_headers(const std::vector<SourceFile>& files) {
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    for (const std::string& line : lines_of(replaced(file.text, "\xEF\xBB\xBF", ""))) {
      const std::string quoted = included_by(line, "\"\"");
      const std::string name = is_cuda_header(quoted) ? quoted : included_by(line, "<>");
      if (!name.empty()) names.push_back(name);
    }
  }
  return names;
}

bool is_cuda_header(const std::string& name) {
  const std::vector<std::string> starts = words_of(
      "cuda.h cuda_ cuda/ cudaTypedefs.h mma.h cublas curand cub/ thrust/ cute/ cutlass/ nvtx "
      "nvToolsExt cooperative_groups device_ driver_types.h vector_ math_constants.h sm_");
  return !contains(name, "..") &&
         std::any_of(starts.begin(), starts.end(),
                     [&](const std::string& start) { return starts_with(name, start); });
}

std::vector<std::string> defined_macros(const std::vector<SourceFile>& files) {
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    for (const std::string& line : lines_of(replaced(file.text, "\xEF\xBB\xBF", ""))) {
      const std::string text = trimmed(line);
      if (!starts_with(text, "#")) continue;
      const std::vector<Token> words = tokens_of(std::string_view(text).substr(1));
      if (words.size() > 1 && words[0].text == "define" && words[1].is_name())
        names.emplace_back(words[1].text);
    }
  }
  return names;
}

std::string unchecked_branch(const std::vector<SourceFile>& files) {
  for (const SourceFile& file : files) {
    int number = 0;
    for (const std::string& line : lines_of(file.text)) {
      ++number;
      const std::vector<std::string> words =
          words_of(line.substr(0, line.find("//")), " \t#()!<>=&|");
      if (!starts_with(trimmed(line), "#") || words.empty() ||
          !is_one_of(words[0], "if ifdef ifndef elif")) {
        continue;
      }
      for (const char* macro : {"__CUDA_ARCH__", "__CUDACC__", "__NVCC__"}) {
        if (std::count(words.begin(), words.end(), macro) == 0) continue;
        // There it sets apart the host's code.
        if (file.path == "matmul.cu" && !contains(macro, "ARCH")) continue;
        return format(
            "%s:%d: the %s branch that a GPU runs was not checked: the emulator takes "
            "the other.",
            file.path.c_str(), number, macro);
      }
    }
  }
  return "";
}

std::string form_problem(const SourceFile& file, const std::string& kernel,
                         const std::string& error) {
  const std::vector<Token> tokens = tokens_of(file.text);
  const std::string multiply = "multiply_" + kernel;
  const std::string tiling = "tiling_" + kernel;
  const auto find = [&](std::string_view word) {
    return std::find_if(tokens.begin(), tokens.end(),
                        [&](const Token& token) { return token.text == word; });
  };
  const auto at = [&](auto token, const std::string& text) {
    return format("%s:%d: %s", file.path.c_str(), token == tokens.end() ? 1 : token->line,
                  text.c_str());
  };
  if (file.text.find('\0') != NONE) return at(tokens.end(), "save this file as UTF-8, not UTF-16.");

  const auto launch = std::find_if(tokens.begin(), tokens.end(), [&](const Token& token) {
    return file.text.compare(token.text.data() - file.text.data(), 3, "<<<") == 0;
  });
  const auto host_code = std::find_if(tokens.begin(), tokens.end(), [](const Token& token) {
    return is_one_of(std::string(token.text), "cudaError_t cudaMalloc cudaMemcpy cudaStream_t");
  });
  if (launch != tokens.end() || host_code != tokens.end()) {
    return at(launch != tokens.end() ? launch : host_code,
              "drop the launcher and other host code, as the lab has its own, and keep " +
                  multiply + " and " + tiling + " (docs/your-kernel.md).");
  }
  for (const std::string& old : words_of(WARP_CALLS_WITHOUT_MASK)) {
    if (find(old) == tokens.end() || !contains(error, old)) continue;
    return at(find(old), "CUDA has dropped " + old + ". Write " + old +
                             "_sync(0xffffffff, ...), where the mask names the lanes that come.");
  }
  const auto name = find(multiply);
  const bool has_other_types =
      starts_with(error, HARNESS) && contains(error, multiply) && contains(error, " matches ");
  if (name == tokens.end() || has_other_types || !has_kernels_form(tokens, name - tokens.begin())) {
    return at(name == tokens.end() ? find("__global__") : name,
              "declare the kernel as: template <typename T, int BLOCK> __global__ void " +
                  multiply +
                  "(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc)");
  }
  const auto tiling_name = find(tiling);
  const bool is_constant =
      tiling_name != tokens.end() &&
      std::any_of(tiling_name - std::min<long>(6, tiling_name - tokens.begin()), tiling_name,
                  [](const Token& token) { return token.text == "constexpr"; });
  if (is_constant) return "";
  return at(tiling_name, "say how to launch the kernel, with: constexpr Tiling " + tiling +
                             "(int block) { return {block, block, block, block}; }");
}

std::string first_error(const std::string& log) {
  for (const std::string& line : lines_of(log)) {
    if (is_error(line)) return replaced(in_one_form(line), " error:", "");
  }
  return "";
}

std::string brief_errors(const std::string& log) { return each_once(log, "error", is_error); }

std::string brief_warnings(const std::string& log) {
  const std::string brief = each_once(log, "warning", is_warning);
  return brief.empty() ? log : brief;
}

std::string lack_behind(const std::string& log) {
  const std::string error = first_error(log);
  const std::size_t place = error.find(": ");
  if (place == NONE) return "";
  const bool is_unknown_name = contains(error, "declared") || contains(error, "is not a") ||
                               contains(error, "does not name") ||
                               contains(error, "must be available") || contains(error, "no member");
  if (!is_unknown_name) return "";

  // g++ puts names between single quotes. A suggestion is not what the kernel says.
  const std::vector<std::string> parts = words_of(error.substr(0, error.find("did you mean")), "'");
  for (std::size_t part = 1; part < parts.size(); part += 2) {
    const std::string name = words_of(parts[part]).back();
    for (const auto& [what, starts] : LACKS) {
      for (const std::string& start : words_of(starts)) {
        if (!starts_with(name + "::", start)) continue;
        if (start == "half" && !is_one_of(name, "half half2")) continue;
        return format("%s: the emulator lacks %s (%s), so this kernel runs only on a GPU.",
                      error.substr(0, error.rfind(':', place - 1)).c_str(), what, parts[1].c_str());
      }
    }
  }
  return "";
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
