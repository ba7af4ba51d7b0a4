#include "src/emulator/runtime/calls.h"

#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

#include "src/common/text.h"
#include "src/emulator/lacks.h"
#include "src/emulator/runtime/allocations.h"
#include "src/emulator/runtime/host_watch.h"

namespace emulator::runtime {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

[[noreturn]] void leave(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

cudaError_t result_of(const void* code, const std::function<void()>& work) {
  try {
    work();
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    report_once(refusal.kind, refusal.blamed != nullptr ? refusal.blamed : code, refusal.why);
    if (refusal.error != cudaErrorNotReady) last_error = refusal.error;
    return refusal.error;
  } catch (const Fault& fault) {
    conclude(fault.finding);
  } catch (const NotEmulated& lack) {
    conclude(lack.finding);
  } catch (const std::bad_alloc&) {
    conclude(finding_at(Kind::not_emulated, code,
                        "this needs more memory than the emulator can get here."));
  } catch (const RunError& trouble) {
    std::fprintf(stderr, "cpu-nvcc: %s\n", trouble.what());
    leave(MACHINE_TROUBLE_STATUS);
  }
}

}  // namespace

Checking checking() {
  static const Checking chosen = [] {
    const char* const variable = std::getenv("CPU_NVCC_CHECK");
    const std::string word = variable != nullptr ? variable : "";
    if (word.empty()) return Checking::chosen_blocks;
    if (is_one_of(word, "all limits")) return word == "all" ? Checking::all : Checking::limits;
    std::fprintf(stderr,
                 "cpu-nvcc: CPU_NVCC_CHECK is \"%s\". Set it to all or limits, or leave it out.\n",
                 printable(word).c_str());
    leave(2);
  }();
  return chosen;
}

std::recursive_mutex& runtime_lock() { return lasting<std::recursive_mutex>(); }

cudaError_t answer(const void* code, const std::function<void()>& work) {
  if (in_kernel) {
    const CodeLine at = line_of(code);
    throw NotEmulated(lack_at(at.file, at.line, Lack::device_launches));
  }
  const std::lock_guard lock(runtime_lock());
  const bool was_in_call = std::exchange(in_call, true);
  const cudaError_t result = result_of(code, work);
  in_call = was_in_call;
  if (!was_in_call) {
    close_device_memory();
    impose_watches();
  }
  return result;
}

Finding finding_at(Kind kind, const void* code, const std::string& words) {
  const CodeLine at = line_of(code);
  return emulator::finding_at(kind, at.file, at.line, words);
}

void report_once(Kind kind, const void* code, const std::string& words) {
  if (!lasting<std::set<std::pair<Kind, const void*>>>().emplace(kind, code).second) return;
  const bool warns = kind == Kind::suspicion && reports_to_a_person();
  report(finding_at(kind, code, (warns ? "warning: " : "") + words));
}

void conclude(const Finding& finding) {
  in_call = true;
  report(finding);
  leave(finding.kind == Kind::not_emulated ? NOT_EMULATED_STATUS : FAULT_STATUS);
}

}  // namespace emulator::runtime

cudaError_t cudaPeekAtLastError() { return emulator::runtime::last_error; }
cudaError_t cudaGetLastError() { return std::exchange(emulator::runtime::last_error, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
#define NAME_OF(name, number, meaning) \
  if (error == (name)) return #name;
  EMULATOR_ERRORS(NAME_OF)
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define MEANING_OF(name, number, meaning) \
  if (error == (name)) return meaning;
  EMULATOR_ERRORS(MEANING_OF)
  return "unrecognized error code";
}
