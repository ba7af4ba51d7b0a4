#include "src/emulator/compiler/rewriting.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/emulator/compiler/sides.h"

namespace emulator::compiler {
namespace {

constexpr const char* ALLOCATIONS =
    "cudaMalloc cudaMallocManaged cudaMallocHost cudaHostAlloc cudaMallocPitch cudaMallocAsync";

class Rewriter {
 public:
  Rewriter(const Outline& outline, const Rewriting& how)
      : outline_(outline), tokens_(outline.tokens), how_(how), edits_(tokens_) {}

  std::string result() {
    for (int i = 0; i < tokens_.size(); ++i) rewrite_word(i);
    if (how_.enforces_sides) refuse_wrong_launches(outline_, how_.launched, edits_);
    for (const Function& function : outline_.functions) {
      if (function.has_body) rewrite_definition(function);
    }
    rewrite_shared(outline_, how_, edits_);
    if (how_.is_program) rewrite_launches(tokens_, edits_);
    return edits_.result();
  }

 private:
  // In a library any function may serve as a kernel.
  bool may_run_on_gpu(int i) const {
    const Function* const function = outline_.function_around(i);
    return function != nullptr && (function->runs_on_gpu() || !how_.is_program);
  }

  void rewrite_word(int i) {
    if (tokens_.is(i, "__global__ __host__ __device__ __constant__ __managed__")) {
      // The compiler must not take it that a variable which no code stores to stays as it is.
      edits_.replace(i, outline_.variable_qualifiers.count(i) != 0 ? "__attribute__((used))" : "");
    } else if (tokens_[i] == "__launch_bounds__" && tokens_[i + 1] == "(") {
      edits_.erase(i, tokens_.partner(i + 1));
    } else if (tokens_.is(i, "asm __asm __asm__") && tokens_.is(i - 1, "; { } ) : else") &&
               may_run_on_gpu(i)) {
      rewrite_asm(i);
    } else if (tokens_.is(i, "memcpy memset") && sees_copies() && may_run_on_gpu(i)) {
      rewrite_copy(i);
    } else if (how_.copy == Copy::host && how_.refines && tokens_.is(i, ALLOCATIONS) &&
               tokens_[i + 1] == "(") {
      name_allocation(i);
    }
  }

  bool sees_copies() const {
    return how_.copy == Copy::traced || (how_.copy == Copy::quick && how_.is_program);
  }

  // An empty one only restrains the compiler. The host's pass of a function for both sides has the
  // host's own instructions.
  void rewrite_asm(int keyword) {
    if (how_.copy == Copy::host && outline_.function_around(keyword)->side == Side::both) return;
    int opening = keyword + 1;
    while (tokens_.is_name(opening)) ++opening;
    if (tokens_[opening] != "(") return;
    const int closing = tokens_.partner(opening);
    const bool is_empty = tokens_[opening + 1] == "\"\"" &&
                          (tokens_.is(opening + 2, ": ::") || closing == opening + 2);
    edits_.erase(keyword, closing);
    edits_.replace(keyword,
                   is_empty ? "static_cast<void>(0)" : "::emulator::lacks(::emulator::Lack::ptx)");
  }

  void rewrite_copy(int name) {
    if (tokens_[name + 1] != "(" || tokens_.is(name - 1, ". ->")) return;
    if (tokens_[name - 1] == "::") edits_.erase(name - (tokens_[name - 2] == "std" ? 2 : 1), name);
    edits_.replace(name, " ::emulator::traced_" + std::string(tokens_[name]));
  }

  // cudaMalloc((void**)&d_a, bytes) makes d_a.
  void name_allocation(int call) {
    const int first = call + 2;
    int end = first;
    while (tokens_[end] != "," && tokens_[end] != ";" && !tokens_.closes(end))
      end = tokens_.after(end);
    if (tokens_[end] != "," || outline_.function_around(call) == nullptr) return;
    int name = first;
    while (name < end && tokens_[name] != "&") ++name;
    do ++name;
    while (tokens_[name] == "(");
    int name_end = name;
    while (name_end < end && (tokens_.is_name(name_end) || tokens_.is(name_end, ". ->")))
      ++name_end;
    const std::string text = name < name_end ? tokens_.spelled(name, name_end)
                                             : format("array_of_line_%d", tokens_.line(call));
    edits_.wrap(first, end - 1, "::emulator::naming(" + literal_of(text) + ", ", ")");
  }

  int word_in_head(const Function& function, const char* word) const {
    int i = function.start;
    while (i < function.body && tokens_[i] != word) ++i;
    return i < function.body ? i : -1;
  }

  bool calls_itself(const Function& function) const {
    for (int i = function.body; i < function.end; ++i) {
      if (tokens_[i] == function.name && tokens_[i + 1] == "(" && !tokens_.is(i - 1, ". -> ::"))
        return true;
    }
    return false;
  }

  void rewrite_definition(const Function& function) {
    if (function.side == Side::kernel) {
      mark_kernel(function);
    } else if (how_.is_program && !function.is_constexpr && !function.name.empty()) {
      guard_side(function);
    }
    if (!function.runs_on_gpu() || how_.copy == Copy::host || !how_.refines) return;

    const bool is_recursive = calls_itself(function);
    const int qualifier = word_in_head(function, "__device__");
    // A lambda takes no attribute there.
    if (how_.copy == Copy::traced && qualifier >= 0 && !is_recursive && !function.name.empty()) {
      edits_.replace(qualifier, "__attribute__((always_inline))");
    }
    if (function.is_constexpr) return;
    if (const Function* const outer = outline_.function_around(function.body);
        outer != nullptr && outer->runs_on_gpu())
      return;
    if (how_.copy == Copy::traced && is_recursive)
      edits_.after(function.body, " const ::emulator::Recursion cpu_nvcc_recursion;");
    if (how_.copy == Copy::traced) watch_locals(tokens_, function, edits_);
    if (how_.is_program) contract_products(tokens_, function, edits_);
  }

  void mark_kernel(const Function& kernel) {
    const int keyword = word_in_head(kernel, "__launch_bounds__");
    const std::string bounds =
        keyword < 0 ? "0" : tokens_.spelled(keyword + 2, tokens_.partner(keyword + 1));
    if (how_.is_program)
      edits_.replace(word_in_head(kernel, "__global__"), "__attribute__((used, noipa))");
    if (how_.copy == Copy::host) {
      // The mark comes after the call, which so cannot become a jump.
      edits_.after(
          kernel.body,
          launch_stub(tokens_, kernel, edits_) +
              format(" asm volatile(\"%s%%c0 */\" :: "
                     "\"i\"(::emulator::LaunchBounds<::emulator::first_of(%s)>::THREADS)); return;",
                     KERNEL_MARK, bounds.c_str()));
      return;
    }
    edits_.after(kernel.body, format(" asm volatile(\"%s0 */\");", KERNEL_MARK));
    if (keyword < 0 || how_.is_program) return;
    edits_.after(
        kernel.body,
        format(" ::emulator::check_launch_bounds({__builtin_FILE(), __builtin_LINE() - %d}, %s);",
               tokens_.line(kernel.body) - tokens_.line(keyword), bounds.c_str()));
  }

  // The call never returns, so the compiler makes no code of what follows it. But it still
  // instantiates the kernels that are launched there.
  void guard_side(const Function& function) {
    if (function.name == "operator" && function.side == Side::host && how_.copy == Copy::host)
      return;  // the emulator itself calls new
    const std::string call =
        " ::emulator::called_on_wrong_side(" + literal_of(function.name) + ");";
    if (function.side == (how_.copy == Copy::host ? Side::device : Side::host)) {
      edits_.after(function.body, call);
    } else if (how_.copy == Copy::host) {
      edits_.after(function.body, " if (::emulator::in_kernel)" + call);
    }
  }

  const Outline& outline_;
  const Tokens& tokens_;
  const Rewriting& how_;
  Edits edits_;
};

}  // namespace

void Edits::erase(int first, int last) {
  for (int i = first; i <= std::min(last, tokens_.size()); ++i) replace(i, "");
}

void Edits::wrap(int first, int last, const std::string& opening, const std::string& closing) {
  before(first, opening);
  edits_[last].after.insert(0, closing);
}

std::string Edits::result() const {
  std::map<int, std::string> replacements;
  for (const auto& [i, edit] : edits_)
    replacements[i] = edit.before + edit.instead.value_or(std::string(tokens_[i])) + edit.after;
  return tokens_.text_with(replacements);
}

std::string rewrite(const Outline& outline, const Rewriting& how) {
  return Rewriter(outline, how).result();
}

}  // namespace emulator::compiler
