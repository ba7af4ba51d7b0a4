// What the emulator finds, as records. The compiler and the running program both report them: in
// words on standard error, or where $CPU_NVCC_VERDICT names a file, as lines appended to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/common/errors.h"
#include "src/emulator/include/emulator/thread.h"

namespace emulator {

struct Finding {
  enum class Kind {
    // These end the compilation or the run.
    fault,  // a kernel or a call breaks a rule of CUDA
    host_crash,
    never_finishes,
    not_emulated,
    does_not_compile,
    // CUDA would answer with an error, and the program goes on.
    refused_call,
    refused_copy,
    refused_launch,
    // Remarks.
    card_dependent,  // only some cards or toolkits accept it
    suspicion,       // harmless in a right program, but often the cause in a wrong one
    sampled,         // only chosen blocks of a launch were checked
    launched,        // once, at the first launch
  };

  Kind kind = Kind::fault;
  std::string text;  // the whole message, which begins with the place if there is one
  std::string file{};
  int line = 0;
  std::optional<Index> thread{}, block{};
  std::uintptr_t address = 0;
};

// The exit statuses of cpu-nvcc and of what it builds.
constexpr int FAULT_STATUS = 1;
constexpr int NOT_EMULATED_STATUS = 3;
constexpr int MACHINE_TROUBLE_STATUS = 4;

// "mine.cu:14: " goes before the words, unless the line is 0.
Finding finding_at(Finding::Kind kind, const std::string& file, int line, const std::string& words);

const char* name_of(Finding::Kind kind);

void report(const Finding& finding);
bool reports_to_a_person();

// One line for each. The reader passes over any line that is not a record.
std::string record_of(const Finding& finding);
std::vector<Finding> read_findings(const std::string& records);

// What ends a launch.
struct Fault : KernelFault {
  explicit Fault(const Finding& found) : KernelFault(found.text), finding(found) {}
  Finding finding;
};

// A card would not start this launch.
struct LaunchRefused : Fault {
  using Fault::Fault;
};

struct NeverFinishes : Fault {
  explicit NeverFinishes(const Finding& found) : Fault(found) {
    finding.kind = Finding::Kind::never_finishes;
  }
};

// The kernel may be right, but has reached something that the emulator cannot judge.
struct NotEmulated : RunError {
  explicit NotEmulated(const Finding& found) : RunError(found.text), finding(found) {
    finding.kind = Finding::Kind::not_emulated;
  }
  Finding finding;
};

}  // namespace emulator
