#include "src/emulator/compiler/compiling.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/emulator/compiler/machine_code.h"
#include "src/emulator/compiler/rewriting.h"
#include "src/emulator/compiler/sides.h"

namespace kernel_compiler {
namespace {

std::size_t value_of(const std::vector<std::string>& words, const std::string& option) {
  const auto found = std::find(words.begin(), words.end(), option);
  if (words.end() - found < 2) throw UsageError("the command lacks " + option + " FILE.");
  return found - words.begin() + 1;
}

bool has(const std::vector<std::string>& words, const char* word) {
  return std::count(words.begin(), words.end(), word) != 0;
}

}  // namespace

Compiler::Compiler(std::vector<std::string> words, bool is_nvcc)
    : words_(std::move(words)),
      is_nvcc_(is_nvcc),
      source_(value_of(words_, "-c")),
      object_(value_of(words_, "-o")) {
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

void Compiler::empty_cuda_headers(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (!is_nvcc_ && is_cuda_header(name)) add_header(name, "");
  }
}

// As system headers, those in the scratch folder come after the shim's, and make is not told of
// them.
std::vector<std::string> Compiler::command(const std::string& source, const std::string& output,
                                           bool lists_headers) const {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < words_.size(); ++at) {
    if (words_[at] == "-gencode" || (!lists_headers && starts_with(words_[at], "-M"))) {
      at += is_one_of(words_[at], "-gencode -MT -MF") ? 1 : 0;
      continue;
    }
    if (at == source_ && ends_with(source, ".ii"))
      words.insert(words.end(), {"-x", "c++-cpp-output"});
    words.push_back(at == source_ ? source : at == object_ ? output : words_[at]);
  }
  words.insert(words.end(), generations_.begin(), generations_.end());
  words.insert(words.end(), {"-isystem", scratch_ / "include", "-DREWRITTEN"});
  return words;
}

Outcome Compiler::start(const std::vector<std::string>& words) const {
  const int status = Process(words, "", scratch_ / "log").wait();
  return {status, read_file(scratch_ / "log")};
}

Outcome Compiler::rewrite_and_compile(const std::string& object, bool lists_headers) const {
  std::string preprocessed = source();
  std::string warnings;
  if (!ends_with(source(), ".ii")) {
    preprocessed = scratch_ / "preprocessed";
    std::vector<std::string> words = command(source(), preprocessed, lists_headers);
    words.emplace_back("-E");
    Outcome outcome = start(words);
    if (outcome.status != 0) return outcome;
    warnings = outcome.log;
  }

  std::string text = read_file(preprocessed);
  if (!launched_.empty()) text = enforce_sides(text, launched_);
  const bool traced = has(words_, "-DTRACED_COPY");
  const auto compile = [&](bool inlines) {
    const std::string rewritten = rewrite(text, {traced, inlines});
    write_file(scratch_ / "rewritten.ii", rewritten);
    std::vector<std::string> words = command(scratch_ / "rewritten.ii", object, false);
    // What only the PTX used would now be called unused.
    if (contains(rewritten, "lacks(\"inline PTX")) words.emplace_back("-w");
    return start(words);
  };
  Outcome outcome = compile(traced);
  if (outcome.status != 0 && traced && contains(first_error(outcome.log), "inlin")) {
    outcome = compile(false);
  }
  return {outcome.status, warnings + outcome.log};
}

Outcome Compiler::compile_for_gpu(const std::string& object, bool lists_headers) const {
  const ScratchFolder steps;
  std::vector<std::string> words = command(source(), object, lists_headers);
  words.insert(words.end(), {"--keep", "--keep-dir", steps.path()});
  Outcome outcome = start(words);
  for (const std::string& path : list_folder(steps.path())) {
    if (outcome.status == 0 && ends_with(path, ".cubin"))
      outcome.log += shared_loads_in(read_file(path));
  }
  return outcome;
}

Outcome Compiler::run(bool lists_headers) {
  const std::string object = scratch_ / "object.o";
  Outcome outcome = is_nvcc_            ? compile_for_gpu(object, lists_headers)
                    : has(words_, "-E") ? start(command(source(), object, lists_headers))
                                        : rewrite_and_compile(object, lists_headers);
  if (outcome.status == 0) write_file(words_[object_], read_file(object));
  return outcome;
}

}  // namespace kernel_compiler
