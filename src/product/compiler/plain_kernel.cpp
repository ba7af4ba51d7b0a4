#include "src/product/compiler/plain_kernel.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"
#include "src/emulator/compiler/messages.h"

namespace kernel_compiler {
namespace {

using namespace emulator::compiler;

std::string lack_in(const std::string& log) {
  const std::optional<emulator::Finding> lack = lack_behind(log);
  return lack ? lack->text : "";
}

bool tests_cuda_arch(const std::vector<SourceFile>& files) {
  return std::any_of(files.begin(), files.end(),
                     [](const SourceFile& file) { return contains(file.text, "__CUDA_ARCH__"); });
}

class PlainKernel {
 public:
  PlainKernel(Compiler& compiler, std::string name, const std::string& path, bool is_nvcc)
      : compiler_(compiler),
        name_(std::move(name)),
        files_(with_own_headers(path, {"."}, HARNESS)),
        is_nvcc_(is_nvcc) {
    compiler_.take_as_kernel("multiply_" + name_);
    compiler_.add_cuda_stand_ins(files_);
    compiler_.add_header("kernel_postlude.h", for_each_macro("pop_macro"));
  }

  Built build() {
    // Only a test of __CUDA_ARCH__, here or in a library, can tell one pass from several.
    compiler_.build_from(0, !tests_cuda_arch(files_) && library_headers(files_).empty());
    const Outcome whole = compile({});
    // With no error to show, the compiler itself has failed.
    if (whole.status == 0 || first_error(whole.log).empty()) return {whole.status, whole.log};

    const std::string lack = is_nvcc_ ? "" : lack_in(whole.log);
    if (!lack.empty() && form_problem(files_[0], name_).empty()) return without_kernel("", lack);

    const std::size_t generations = compiler_.capabilities().size();
    if (generations <= 1) return with_fewer_types(whole);
    compiler_.build_from(generations - 1, false);
    const Outcome newest = compile({});
    Built built = newest.status == 0 ? Built{0, newest.log} : with_fewer_types(newest);
    return built.status == 0 && built.errors.empty() ? with_older_cards(built) : built;
  }

 private:
  Built with_fewer_types(const Outcome& whole) {
    const LeftOut no_double = failing(Type::float64, whole);
    const LeftOut no_int = failing(Type::int32, whole);
    const Outcome only_float = compile({no_double, no_int});
    if (only_float.status != 0) {
      const std::string problem = form_problem(files_[0], name_, first_error(only_float.log));
      if (!problem.empty()) return without_kernel(problem + "\n", problem);
      const std::string lack = is_nvcc_ ? "" : lack_in(only_float.log);
      if (!lack.empty()) return without_kernel("", lack);
      return without_kernel(
          brief_errors(only_float.log, HARNESS),
          (is_nvcc_ ? "it does not compile:\n" : "g++ cannot compile it for the emulator:\n") +
              first_error(only_float.log));
    }
    const Outcome with_double = compile({no_int});
    if (with_double.status == 0) return {0, with_double.log};
    const Outcome with_int = compile({failing(Type::float64, with_double)});
    return {0, with_int.status == 0 ? with_int.log : only_float.log};
  }

  // The newest card's code is built. Adds as many of the others as the kernel compiles for.
  Built with_older_cards(const Built& newest) {
    const std::vector<std::string>& capabilities = compiler_.capabilities();
    std::string note;
    for (std::size_t oldest = 0; oldest + 1 < capabilities.size(); ++oldest) {
      compiler_.build_from(oldest, false);
      const Outcome outcome = compile(left_out_);
      if (outcome.status == 0) return {0, outcome.log + note};
      note = format("%s is built only from ARCH=%s on, since for older cards: %s\n",
                    files_[0].path.c_str(), capabilities[oldest + 1].c_str(),
                    first_error(outcome.log).c_str());
    }
    return {0, newest.log + note};
  }

  // nvcc names the type in its message, and g++ often does.
  static LeftOut failing(Type type, const Outcome& outcome) {
    const std::string c_name = type == Type::int32 ? "unsigned" : "double";
    std::string error = first_error(outcome.log);
    for (const std::string& line : lines_of(outcome.log)) {
      if (contains(error, c_name) || !contains(first_error(line), c_name)) continue;
      error = first_error(line);
    }
    return {type, 0, format("it does not compile for %s: %s", name_of(type), error.c_str())};
  }

  Outcome compile(std::vector<LeftOut> left_out) {
    for (;;) {
      compiler_.add_header("kernel_prelude.h", prelude(left_out, ""));
      Outcome outcome = compiler_.run();
      const std::vector<LeftOut> refused = with_too_much_shared(outcome.log, name_);
      if (outcome.status == 0) left_out_ = left_out;
      if (outcome.status == 0 || refused.empty() || left_out.size() > MOST_LEFT_OUT) return outcome;
      left_out.insert(left_out.end(), refused.begin(), refused.end());
    }
  }

  Built without_kernel(const std::string& errors, const std::string& reason) {
    compiler_.build_from(0, true);
    compiler_.add_header("kernel_prelude.h", prelude({}, reason));
    const Outcome outcome = compiler_.run(/*lists_headers=*/false);
    return {outcome.status, outcome.log, errors, errors.empty() ? reason : ""};
  }

  // The kernel's macros end with its file, so that one called SIDE or TYPE spoils nothing after it.
  std::string for_each_macro(const char* pragma) const {
    std::string text;
    for (const std::string& name : defined_macros(files_)) {
      text += format("#pragma %s(\"%s\")\n", pragma, name.c_str());
    }
    return text;
  }

  // The kernel's file is included inside a namespace, where a library's header would not compile.
  // So the headers that it names are included here, and its own #include lines then do nothing.
  std::string prelude(const std::vector<LeftOut>& left_out, const std::string& no_kernel) const {
    std::string text;
    if (no_kernel.empty()) {
      for (const std::string& header : library_headers(files_)) {
        text += format("#if __has_include(<%s>)\n#include <%s>\n#endif\n", header.c_str(),
                       header.c_str());
      }
    } else {
      text += "#define NO_KERNEL " + literal_of(no_kernel) + "\n";
    }
    text += "#define LEFT_OUT";
    for (const auto& [type, block, reason] : left_out) {
      text +=
          format(" {Type(%d), %d, %s},", static_cast<int>(type), block, literal_of(reason).c_str());
    }
    const std::optional<emulator::Finding> branch =
        is_nvcc_ ? std::nullopt : branch_by_card(files_, emulator::DEFAULT_CAPABILITY);
    return text + "\n#define CAVEAT " + literal_of(branch ? branch->text : "") +
           "\n#define SOURCE_TEXT " + literal_of(is_nvcc_ ? "" : files_[0].text) + "\n" +
           for_each_macro("push_macro");
  }

  static constexpr std::size_t MOST_LEFT_OUT = 200;

  Compiler& compiler_;
  std::string name_;
  std::vector<SourceFile> files_;
  bool is_nvcc_;
  std::vector<LeftOut> left_out_;  // of the last object built
};

}  // namespace

Built build_plain_kernel(Compiler& compiler, const std::string& kernel, const std::string& path,
                         bool is_nvcc) {
  Built built = PlainKernel(compiler, kernel, path, is_nvcc).build();
  if (!is_nvcc && built.status == 0) built.log = brief_warnings(built.log);
  return built;
}

}  // namespace kernel_compiler
