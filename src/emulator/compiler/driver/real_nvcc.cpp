#include "src/emulator/compiler/driver/real_nvcc.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "src/common/text.h"
#include "src/emulator/compiler/machine_code.h"
#include "src/emulator/compiler/messages.h"

namespace emulator::compiler {
namespace {

// Not this program, to which "nvcc" may be a link.
std::string find_nvcc() {
  const char* const chosen = std::getenv("NVCC");
  const std::string name = chosen == nullptr || contains(chosen, "cpu-nvcc") ? "nvcc" : chosen;
  if (name.empty()) return "";
  const char* const path = std::getenv("PATH");
  for (const std::string& folder :
       contains(name, "/") ? Words{""} : words_of(path != nullptr ? path : "", ":")) {
    std::string program = folder.empty() ? name : folder + "/" + name;
    std::error_code missing;
    if (access(program.c_str(), X_OK) == 0 &&
        std::filesystem::canonical(program, missing).filename() != "cpu-nvcc")
      return program;
  }
  return "";
}

}  // namespace

RealNvcc::RealNvcc(const std::string& source, const CommandLine& line, const Words& host_compiler,
                   int capability, const ScratchFolder& scratch) {
  const std::string nvcc = find_nvcc();
  if (nvcc.empty()) return;
  const std::string folder = source.substr(0, source.rfind('/') + 1);
  write_file(scratch / "judged.cu", "#include \"" + link_to(source, scratch) + "\"\n");
  Words words = {nvcc,
                 "-cubin",
                 "-w",
                 "-Xptxas",
                 "-v",
                 "-std=c++" + line.standard,
                 "-arch=sm_" + std::to_string(capability),
                 "-ccbin",
                 host_compiler.back(),
                 "-I",
                 link_to(folder, scratch)};
  for (const std::string& word : line.preprocessor)
    words.push_back(words.back() == "-I" ? link_to(word + "/", scratch) : word);
  words = words + line.for_nvcc;
  if (line.is_relocatable) words.emplace_back("-rdc=true");
  if (line.relaxes_constexpr) words.emplace_back("--expt-relaxed-constexpr");
  cubin_ = scratch / "judged.cubin";
  step_.emplace(words + Words{scratch / "judged.cu", "-o", cubin_});
}

// nvcc hands paths to a shell, so it gets links with tame names. A folder's path is empty or ends
// in a slash.
std::string RealNvcc::link_to(const std::string& path, const ScratchFolder& scratch) {
  std::string link = scratch / (std::to_string(links_.size()) + "-link");
  std::filesystem::create_symlink(absolute_path(path.empty() ? "." : path), link);
  links_.emplace_back(path.empty() || ends_with(path, "/") ? link + "/" : link, path);
  return link;
}

std::optional<Outcome> RealNvcc::finish() {
  if (!step_) return std::nullopt;
  Outcome outcome = step_->finish();
  const std::string error = first_error(outcome.log);
  if (outcome.status != 0 && (error.empty() || contains(error, "/include/c++/") ||
                              contains(error, "/crt/") || starts_with(error, "/usr/include/"))) {
    return std::nullopt;
  }
  for (const auto& [link, path] : links_) outcome.log = replaced(outcome.log, link, path);
  if (outcome.status == 0 && path_exists(cubin_)) outcome.log += shared_loads_in(read_file(cubin_));
  return outcome;
}

}  // namespace emulator::compiler
