// What every call of the emulated runtime goes through.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "src/emulator/include/emulator/runtime_calls.h"
#include "src/emulator/source_lines.h"
#include "src/emulator/verdict.h"

// The place in the program that has called this function.
#define CALLER __builtin_return_address(0)

namespace emulator::runtime {

using Kind = Finding::Kind;

// $CPU_NVCC_CHECK. With `limits`, no kernel runs and no data moves: calls are only held against
// CUDA's limits, which is quick at any size.
enum class Checking { chosen_blocks, all, limits };
Checking checking();

// A call that CUDA would answer with an error.
struct Refusal {
  cudaError_t error;
  std::string why;
  Kind kind = Kind::refused_call;
  const void* blamed = nullptr;  // where the cause lies, if not in the call itself
};

// Programs may call CUDA from several threads.
std::recursive_mutex& runtime_lock();
inline thread_local bool in_call = false;

// Does a call's work. A Refusal is reported and becomes the call's result, and the program goes on
// as it would on a card. A fault ends the program.
cudaError_t answer(const void* code, const std::function<void()>& work);

Finding finding_at(Kind kind, const void* code, const std::string& words);
// A loop must not repeat a remark.
void report_once(Kind kind, const void* code, const std::string& words);
// Reports it, and exits.
[[noreturn]] void conclude(const Finding& finding);

// State that lasts, since the destructors of a program's globals may still call CUDA.
template <typename State>
State& lasting() {
  static auto* const state = new State;
  return *state;
}

}  // namespace emulator::runtime
