#include "src/product/compiler/prelude.h"

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"
#include "src/emulator/program_tables.h"

namespace kernel_compiler {
namespace {

using namespace emulator::compiler;

std::string definition(const char* macro, const std::string& value) {
  return format("#undef %s\n#define %s %s\n", macro, macro, value.c_str());
}

std::string for_each_macro(const std::vector<PlainSource>& kernels, const char* pragma) {
  std::string text;
  for (const PlainSource& kernel : kernels) {
    for (const std::string& name : defined_macros(kernel.files)) {
      text += format("#pragma %s(\"%s\")\n", pragma, name.c_str());
    }
  }
  return text;
}

// The kernel's file is included inside a namespace, where a library's header would not compile.
// So the headers that it names are included here, and its own #include lines then do nothing.
std::string libraries_of(const PlainSource& kernel) {
  std::string text;
  for (const std::string& header : library_headers(kernel.files)) {
    text +=
        format("#if __has_include(<%s>)\n#include <%s>\n#endif\n", header.c_str(), header.c_str());
  }
  return text;
}

std::string description_of(const PlainSource& kernel, bool is_nvcc) {
  std::string left_out;
  for (const auto& [type, block, reason] : kernel.left_out) {
    left_out +=
        format("{Type(%d), %d, %s}, ", static_cast<int>(type), block, literal_of(reason).c_str());
  }
  const std::optional<emulator::Finding> branch =
      is_nvcc ? std::nullopt : branch_by_card(kernel.files, emulator::DEFAULT_CAPABILITY);
  return (kernel.no_kernel.empty() ? libraries_of(kernel)
                                   : definition("NO_KERNEL", literal_of(kernel.no_kernel))) +
         definition("KERNEL", kernel.name) +
         definition("KERNEL_FILE", '"' + kernel.files[0].path + '"') +
         definition("LEFT_OUT", left_out) +
         definition("CAVEAT", literal_of(branch ? branch->text : "")) +
         definition("SOURCE_TEXT", literal_of(is_nvcc ? "" : kernel.files[0].text));
}

}  // namespace

std::string prelude_for(const std::vector<PlainSource>& kernels, bool is_nvcc) {
  std::string text = "#ifndef KERNELS_LEFT\n";
  for (std::size_t left = kernels.size(); left-- > 0;) {
    text += description_of(kernels[kernels.size() - 1 - left], is_nvcc) +
            definition("KERNELS_LEFT", std::to_string(left)) +
            format("#elif KERNELS_LEFT == %zu\n", left);
  }
  return text + "#endif\n" + for_each_macro(kernels, "push_macro");
}

std::string postlude_for(const std::vector<PlainSource>& kernels) {
  return for_each_macro(kernels, "pop_macro");
}

}  // namespace kernel_compiler
