// One compiler command, run in the way that a kernel's source needs.
#pragma once

#include <string>
#include <vector>

#include "src/common/files.h"
#include "src/emulator/compiler/copy_compiler.h"
#include "src/product/compiler/kernel_form.h"

namespace kernel_compiler {

using emulator::compiler::Outcome;

// Of the word after that option. Throws UsageError if there is none.
std::size_t place_of_value(const std::vector<std::string>& words, const std::string& option);

class Compiler {
 public:
  // `words` hold "-c SOURCE" and "-o OBJECT". Throws UsageError if not.
  Compiler(std::vector<std::string> words, bool is_nvcc);

  const std::string& source() const { return words_[source_]; }
  bool is_nvcc() const { return is_nvcc_; }

  // For this command only.
  void add_header(const std::string& name, const std::string& text);
  // So that a CUDA header which the emulator lacks does no harm until something in it is used.
  void add_cuda_stand_ins(const std::vector<SourceFile>& files);

  // Has g++ compile them as nvcc would for a card, and holds them to nvcc's rules on calls.
  void take_as_kernels(const std::vector<std::string>& names) { launched_ = names; }

  // nvcc's -gencode options, one for each capability, oldest first.
  const std::vector<std::string>& capabilities() const { return capabilities_; }
  // `in_one_pass` makes every card's code from the oldest's PTX, which is much quicker.
  void build_from(std::size_t oldest, bool in_one_pass);

  // A failure leaves the object of an earlier success in place. Without `lists_headers`, so it
  // does make's list of them.
  Outcome run(bool lists_headers = true);

 private:
  // The words before -c, which are g++ and its flags.
  std::vector<std::string> host_compiler() const;
  Outcome compile_for_gpu(const std::string& object, bool lists_headers) const;
  Outcome rewrite_and_compile(const std::string& object, bool lists_headers) const;
  std::vector<std::string> command(const std::string& source, const std::string& output,
                                   bool lists_headers) const;

  std::vector<std::string> words_, capabilities_, generations_, launched_;
  bool is_nvcc_;
  std::size_t source_, object_;
  ScratchFolder scratch_;
};

}  // namespace kernel_compiler
