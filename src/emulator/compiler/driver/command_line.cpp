#include "src/emulator/compiler/driver/command_line.h"

#include <algorithm>
#include <cstdlib>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/options.h"
#include "src/common/text.h"

namespace emulator::compiler {

const char* const USAGE = R"(Usage: cpu-nvcc [OPTION...] FILE...

Stands in for nvcc. What it builds runs on the CPU, and its kernels are checked as they run.
It takes .cu, .c, .cpp, .o and .a files, and nvcc's usual options: -o -c -I -D -O -std -arch -g
-l -L -Xcompiler -rdc and more. Without -arch, the card is one of capability 9.0.

  --profile               the program ends with each kernel's costly lines, occupancy and advice
  CPU_NVCC_CARD=NAME      when it runs: the card that the profile is for, such as T4 (H100)
  NVCC=PATH               the nvcc that judges what compiles, and counts registers; NVCC= for none
  CPU_NVCC_CHECK=all      when the program runs: check every block, however long that takes
  CPU_NVCC_VERDICT=FILE   append the findings to FILE as records, and print none

Exit status: 0; 1 if it does not compile; 3 if it uses what the emulator lacks; 4 for the machine's
own trouble. A program's is its own, or 1 after a fault, or 3.
)";

namespace {

// Their values may touch them, as in -Iinclude.
constexpr const char* JOINED = "-I -D -U -L -l -O";

// What a card's speed or a debugger depends on, and the emulator does not.
constexpr const char* IDLE_FLAGS =
    "-g --debug -lineinfo --generate-line-info -m64 -use_fast_math --use_fast_math -v --verbose "
    "-keep --keep -res-usage --resource-usage "
    "-Wno-deprecated-gpu-targets -Wno-deprecated-declarations -allow-unsupported-compiler "
    "--allow-unsupported-compiler -s "
    "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -restrict --restrict "
    "-src-in-ptx --source-in-ptx -link --link";
constexpr const char* IDLE_WITH_VALUE =
    "-ccbin --compiler-bindir -code --gpu-code -Xptxas --ptxas-options -Xnvlink -Xcudafe -Xfatbin "
    "-cudart --cudart -t --threads -m --machine "
    "-fmad --fmad -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -Werror --Werror "
    "-diag-suppress --diag-suppress -keep-dir --keep-dir -dopt --dopt";

bool is_cuda_library(const std::string& name) {
  const Words starts =
      words_of("cuda cublas curand cufft cusparse cusolver cudnn cupti culibos nv npp");
  return std::any_of(starts.begin(), starts.end(),
                     [&](const std::string& start) { return starts_with(name, start); });
}

// Of sm_75, compute_86, or arch=compute_80,code=sm_80. Words such as `native` name none.
void add_capability(CommandLine& line, const std::string& value) {
  const std::size_t digits = value.find_first_of(DIGITS);
  if (digits == std::string::npos) return;
  const int capability = std::atoi(&value[digits]);
  if (capability < 20 || capability > 999)
    throw UsageError("\"" + value + "\" is no architecture. Write one such as -arch=sm_75.");
  line.capability = std::max(capability, line.capability.value_or(capability));
  line.oldest_capability = std::min(capability, line.oldest_capability.value_or(capability));
}

void add_include_folder(CommandLine& line, const char* option, const std::string& folder) {
  if (path_exists(folder + "/cuda_runtime.h")) return;  // the toolkit's own headers are not for g++
  line.include_folders.push_back(folder);
  line.preprocessor = line.preprocessor + Words{option, folder};
}

// Each row has all the names of one option.
OptionTable options_of(CommandLine& line) {
  const auto goal = [&](Goal chosen) { return [&line, chosen](Word) { line.goal = chosen; }; };
  const auto keep = [](Words& words, const char* option) {
    return [&words, option](Word value) { words = words + Words{option, value}; };
  };
  const auto add = [](Words& words, const char* option) {
    return [&words, option](Word) { words.emplace_back(option); };
  };
  return {
      {"-o --output-file", "FILE", "", [&](Word file) { line.output = file; }},
      {"-c --compile -dw --device-w", nullptr, "", goal(Goal::objects)},
      {"-dc --device-c", nullptr, "",
       [&](Word) { line.goal = Goal::objects, line.is_relocatable = true; }},
      {"-dlink --device-link", nullptr, "", goal(Goal::device_link)},
      {"-lib --lib", nullptr, "", goal(Goal::library)},
      {"-E --preprocess", nullptr, "", goal(Goal::preprocessed)},
      {"-M -MM --generate-dependencies", nullptr, "", goal(Goal::dependencies)},
      {"-V --version", nullptr, "", goal(Goal::version)},
      {"-h --help", nullptr, "", goal(Goal::help)},
      {"-run --run", nullptr, "", [&](Word) { line.runs = true; }},
      {"-pg --profile", nullptr, "", [&](Word) { line.profiles = true; }},
      {"-x --x", "LANGUAGE", "", [&](Word language) { line.language = language; }},
      {"-ptx --ptx -cubin --cubin -fatbin --fatbin", nullptr, "",
       [&](Word) { line.not_emulated = "a GPU's own code"; }},
      {"-shared --shared", nullptr, "", [&](Word) { line.not_emulated = "shared libraries"; }},

      {"-I --include-path", "FOLDERS", "",
       [&](Word folders) {
         for (const std::string& folder :
              path_exists(folders) ? Words{folders} : words_of(folders, ","))
           add_include_folder(line, "-I", folder);
       }},
      {"-isystem --system-include", "FOLDER", "",
       [&](Word folder) { add_include_folder(line, "-I", folder); }},
      {"-D --define-macro", "MACRO", "", keep(line.preprocessor, "-D")},
      {"-U --undefine-macro", "MACRO", "", keep(line.preprocessor, "-U")},
      {"-include --pre-include", "FILE", "", keep(line.preprocessor, "-include")},
      {"-default-stream --default-stream", "KIND", "",
       [&](Word kind) {
         if (kind == "per-thread")
           line.preprocessor.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
       }},
      {"-MD", nullptr, "", add(line.dependency_flags, "-MD")},
      {"-MMD", nullptr, "", add(line.dependency_flags, "-MMD")},
      {"-MP", nullptr, "", add(line.dependency_flags, "-MP")},
      {"-MF", "FILE", "", keep(line.dependency_flags, "-MF")},
      {"-MT", "TARGET", "", keep(line.dependency_flags, "-MT")},

      {"-O --optimize", "LEVEL", "", [&](Word level) { line.host.push_back("-O" + level); }},
      // The emulator's own headers need C++17.
      {"-std --std", "STANDARD", "",
       [&](Word standard) { line.standard = ends_with(standard, "20") ? "20" : "17"; }},
      {"-w --disable-warnings", nullptr, "", add(line.host, "-w")},
      {"-Xcompiler --compiler-options", "FLAGS", "",
       [&](Word flags) { line.host = line.host + words_of(flags, ", "); }},
      {"-Xlinker --linker-options", "FLAGS", "",
       [&](Word flags) { line.linker.push_back("-Wl," + joined(words_of(flags, ", "), ",")); }},
      {"-L --library-path", "FOLDER", "", keep(line.linker, "-L")},
      {"-l --library", "NAMES", "",
       [&](Word names) {
         for (const std::string& name : words_of(names, ",")) {
           if (!is_cuda_library(name)) line.linker.push_back("-l" + name);
         }
       }},

      {"-arch --gpu-architecture -gencode --generate-code", "CARD", "",
       [&](Word card) { add_capability(line, card); }},
      {"-rdc --relocatable-device-code", "BOOLEAN", "",
       [&](Word value) { line.is_relocatable = value == "true"; }},
      {"-expt-relaxed-constexpr --expt-relaxed-constexpr", nullptr, "",
       [&](Word) { line.relaxes_constexpr = true; }},
      {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", nullptr,
       "", add(line.for_nvcc, "--extended-lambda")},
      {"-maxrregcount --maxrregcount", "N", "", keep(line.for_nvcc, "-maxrregcount")},
      {"-G --device-debug", nullptr, "", add(line.for_nvcc, "-G")},
      {IDLE_FLAGS, nullptr, "", [](Word) {}},
      {IDLE_WITH_VALUE, "VALUE", "", [](Word) {}},
  };
}

}  // namespace

// nvcc's long options may have one dash, so read_options cannot take them.
CommandLine read_command_line(const Words& words) {
  CommandLine line;
  const OptionTable table = options_of(line);
  const auto option_named = [&](const std::string& name) {
    return std::find_if(table.begin(), table.end(),
                        [&](const Option& option) { return is_one_of(name, option.name); });
  };
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!starts_with(*word, "-")) {
      line.inputs.push_back(*word);
      continue;
    }
    std::size_t length = std::min(word->find('='), word->size());
    if (option_named(word->substr(0, length)) == table.end() &&
        is_one_of(word->substr(0, 2), JOINED))
      length = 2;
    const auto option = option_named(word->substr(0, length));
    if (option == table.end())
      throw UsageError("nvcc's option " + printable(*word) +
                       " is not known here. One for g++ goes after -Xcompiler.");
    if (length < word->size()) {
      option->apply(word->substr(length + ((*word)[length] == '=' ? 1 : 0)));
    } else if (option->value == nullptr) {
      option->apply("");
    } else if (++word != words.end()) {
      option->apply(*word);
    } else {
      throw UsageError(words.back() + " needs a value.");
    }
  }
  return line;
}

}  // namespace emulator::compiler
