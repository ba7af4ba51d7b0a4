#include "src/product/compiler/compiling.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/text.h"
#include "src/emulator/compiler/machine_code.h"
#include "src/emulator/compiler/sides.h"

namespace kernel_compiler {
namespace {

using namespace emulator::compiler;

bool has(const std::vector<std::string>& words, const char* word) {
  return std::count(words.begin(), words.end(), word) != 0;
}

}  // namespace

std::size_t place_of_value(const std::vector<std::string>& words, const std::string& option) {
  const auto found = std::find(words.begin(), words.end(), option);
  if (words.end() - found < 2) throw UsageError("the command lacks " + option + " FILE.");
  return found - words.begin() + 1;
}

Compiler::Compiler(std::vector<std::string> words, bool is_nvcc)
    : words_(std::move(words)),
      is_nvcc_(is_nvcc),
      source_(place_of_value(words_, "-c")),
      object_(place_of_value(words_, "-o")) {
  for (const std::string& word : words_) {
    if (starts_with(word, "arch=compute_")) capabilities_.push_back(words_of(word, "_,")[1]);
  }
  build_from(0, false);
}

void Compiler::build_from(std::size_t oldest, bool in_one_pass) {
  generations_.clear();
  for (std::size_t first = oldest, end = 0; first < capabilities_.size(); first = end) {
    end = in_one_pass ? capabilities_.size() : first + 1;
    std::string code;
    for (std::size_t at = first; at < end; ++at) code += "sm_" + capabilities_[at] + ",";
    const std::string ptx = "compute_" + capabilities_[first];
    generations_.insert(generations_.end(),
                        {"-gencode", "arch=" + ptx + ",code=[" + code + ptx + "]"});
  }
}

void Compiler::add_header(const std::string& name, const std::string& text) {
  const std::string path = scratch_ / ("include/" + name);
  make_folder(path.substr(0, path.rfind('/')));
  write_file(path, text);
}

void Compiler::add_cuda_stand_ins(const std::vector<SourceFile>& files) {
  if (!is_nvcc_) write_cuda_stand_ins(files, scratch_ / "include");
}

// As system headers, those in the scratch folder come after the emulator's, and make is not told of
// them.
std::vector<std::string> Compiler::command(const std::string& source, const std::string& output,
                                           bool lists_headers) const {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < words_.size(); ++at) {
    if (words_[at] == "-gencode" || (!lists_headers && starts_with(words_[at], "-M"))) {
      at += is_one_of(words_[at], "-gencode -MT -MF") ? 1 : 0;
      continue;
    }
    words.push_back(at == source_ ? source : at == object_ ? output : words_[at]);
  }
  words.insert(words.end(), generations_.begin(), generations_.end());
  words.insert(words.end(), {"-isystem", scratch_ / "include"});
  return words;
}

std::vector<std::string> Compiler::host_compiler() const {
  return {words_.begin(), std::find_if(words_.begin(), words_.end(), [](const std::string& word) {
            return word == "-c" || word == "-MMD";
          })};
}

Outcome Compiler::rewrite_and_compile(const std::string& object, bool lists_headers) const {
  const Copy copy = has(words_, "-DTRACED_COPY") ? Copy::traced : Copy::quick;
  const Words macros = launched_.empty() ? Words{} : gpu_macros(emulator::DEFAULT_CAPABILITY);
  Outcome preprocessed = Step(command(source(), scratch_ / "preprocessed", lists_headers) +
                              flags_for(copy, false) + macros + Words{"-E"})
                             .finish();
  if (preprocessed.status != 0) return preprocessed;

  const std::string text = read_file(scratch_ / "preprocessed");
  const Outline outline(text);
  CopyCompiler compiler(host_compiler(), outline,
                        {copy, false, true, !launched_.empty(), launched_}, scratch_ / "rewritten");
  Outcome outcome = compiler.finish();
  outcome.log.insert(0, preprocessed.log);
  if (outcome.status != 0) return outcome;
  if (copy == Copy::traced && !launched_.empty()) {
    const std::string errors =
        host_uses_on_gpu(outline, Assembly(read_file(compiler.assembly_file())), false);
    if (!errors.empty()) return {1, errors};
  }
  const Outcome assembled =
      Step(host_compiler() + Words{"-x", "assembler", "-c", compiler.assembly_file(), "-o", object})
          .finish();
  return {assembled.status, outcome.log + assembled.log};
}

Outcome Compiler::compile_for_gpu(const std::string& object, bool lists_headers) const {
  const ScratchFolder steps;
  std::vector<std::string> words = command(source(), object, lists_headers);
  words.insert(words.end(), {"--keep", "--keep-dir", steps.path()});
  Outcome outcome = Step(words).finish();
  for (const std::string& path : list_folder(steps.path())) {
    if (outcome.status == 0 && ends_with(path, ".cubin"))
      outcome.log += emulator::compiler::shared_loads_in(read_file(path));
  }
  return outcome;
}

Outcome Compiler::run(bool lists_headers) {
  const std::string object = scratch_ / "object.o";
  Outcome outcome = is_nvcc_ ? compile_for_gpu(object, lists_headers)
                             : rewrite_and_compile(object, lists_headers);
  if (outcome.status == 0) write_file(words_[object_], read_file(object));
  return outcome;
}

}  // namespace kernel_compiler
