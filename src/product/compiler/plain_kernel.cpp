#include "src/product/compiler/plain_kernel.h"

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/compiler/messages.h"

namespace kernel_compiler {
namespace {

using namespace emulator::compiler;

std::string lack_in(const std::string& log) {
  const std::optional<emulator::Finding> lack = lack_behind(log);
  return lack ? lack->text : "";
}

// Only a test of __CUDA_ARCH__, here or in a library, can tell one pass from several.
bool is_alike_for_all_cards(const PlainSource& kernel) {
  for (const SourceFile& file : kernel.files) {
    if (contains(file.text, "__CUDA_ARCH__")) return false;
  }
  return library_headers(kernel.files).empty();
}

Outcome compile_as_described(Compiler& compiler, const std::vector<PlainSource>& kernels,
                             bool lists_headers = true) {
  Words launched;
  for (const PlainSource& kernel : kernels) launched.push_back("multiply_" + kernel.name);
  compiler.take_as_kernels(launched);
  compiler.add_header("kernel_prelude.h", prelude_for(kernels, compiler.is_nvcc()));
  compiler.add_header("kernel_postlude.h", postlude_for(kernels));
  return compiler.run(lists_headers);
}

class PlainKernel {
 public:
  PlainKernel(const Words& command, const PlainSource& source, bool is_nvcc)
      : compiler_(command, is_nvcc), name_(source.name), files_(source.files) {
    compiler_.add_cuda_stand_ins(files_);
    compiler_.build_from(0, is_alike_for_all_cards(source));
  }

  Built build() {
    const Outcome whole = compile({});
    // With no error to show, the compiler itself has failed.
    if (whole.status == 0 || first_error(whole.log).empty()) return {whole.status, whole.log};

    const std::string lack = compiler_.is_nvcc() ? "" : lack_in(whole.log);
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
      const std::string lack = compiler_.is_nvcc() ? "" : lack_in(only_float.log);
      if (!lack.empty()) return without_kernel("", lack);
      return without_kernel(brief_errors(only_float.log, HARNESS),
                            (compiler_.is_nvcc() ? "it does not compile:\n"
                                                 : "g++ cannot compile it for the emulator:\n") +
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
      Outcome outcome = compile_as_described(compiler_, {{name_, files_, left_out}});
      const std::vector<LeftOut> refused = with_too_much_shared(outcome.log, name_);
      if (outcome.status == 0) left_out_ = left_out;
      if (outcome.status == 0 || refused.empty() || left_out.size() > MOST_LEFT_OUT) return outcome;
      left_out.insert(left_out.end(), refused.begin(), refused.end());
    }
  }

  Built without_kernel(const std::string& errors, const std::string& reason) {
    compiler_.build_from(0, true);
    const Outcome outcome =
        compile_as_described(compiler_, {{name_, files_, {}, reason}}, /*lists_headers=*/false);
    return {outcome.status, outcome.log, errors, errors.empty() ? reason : ""};
  }

  static constexpr std::size_t MOST_LEFT_OUT = 200;

  Compiler compiler_;
  std::string name_;
  std::vector<SourceFile> files_;
  std::vector<LeftOut> left_out_;  // of the last object built
};

// A header of the author's might be included by two of them, and be seen by the first alone.
std::optional<Built> build_together(const Words& command, const std::vector<PlainSource>& kernels,
                                    bool is_nvcc) {
  for (const PlainSource& kernel : kernels) {
    if (kernel.files.size() > 1 || !is_alike_for_all_cards(kernel)) return std::nullopt;
  }
  Compiler compiler(command, is_nvcc);
  compiler.build_from(0, true);
  const Outcome outcome = compile_as_described(compiler, kernels);
  if (outcome.status != 0) return std::nullopt;
  return Built{0, outcome.log};
}

// What is wrong with one then costs the others nothing.
Built build_apart(Words command, const std::vector<PlainSource>& kernels, bool is_nvcc) {
  const ScratchFolder parts;
  std::string& object = command[place_of_value(command, "-o")];
  const std::string& header_list = command[place_of_value(command, "-MF")];
  Words joining = {"ld", "-r", "-o", object};
  std::string header_lists;
  Built all{};
  for (const PlainSource& kernel : kernels) {
    object = joining.emplace_back(parts / (kernel.name + ".o"));
    Built one = PlainKernel(command, kernel, is_nvcc).build();
    if (one.status != 0) return one;
    all.log += one.log;
    if (!contains(all.errors, one.errors)) all.errors += one.errors;
    if (!contains(all.lack, one.lack)) all.lack += (all.lack.empty() ? "" : "\n") + one.lack;
    if (path_exists(header_list)) header_lists += read_file(header_list);
  }
  if (!header_lists.empty()) write_file(header_list, header_lists);
  const Outcome joined = Step(joining).finish();
  return joined.status == 0 ? all : Built{joined.status, joined.log};
}

Built build_somehow(const Words& command, const std::vector<PlainSource>& kernels, bool is_nvcc) {
  if (kernels.size() == 1) return PlainKernel(command, kernels[0], is_nvcc).build();
  const std::optional<Built> together = build_together(command, kernels, is_nvcc);
  return together ? *together : build_apart(command, kernels, is_nvcc);
}

}  // namespace

Built build_plain_kernels(const Words& command, const std::vector<PlainSource>& kernels,
                          bool is_nvcc) {
  Built built = build_somehow(command, kernels, is_nvcc);
  if (!is_nvcc && built.status == 0) built.log = brief_warnings(built.log);
  return built;
}

}  // namespace kernel_compiler
