// What the emulator's other parts ask of the launch that is running.
#pragma once

#include "src/emulator/emulator.h"

namespace emulator {

// Call this in a catch block, where the exception could not unwind through the kernel. The launch
// ends, and emulate() throws the exception.
void keep_exception();
[[noreturn]] void abandon_thread();

// A thread that reads flags again and again may be waiting for another, which then gets a turn.
void count_poll();

// Completes the copies of a thread that has returned, or forgets those of a failed launch.
void finish_async_copies();
void forget_async_copies();

}  // namespace emulator
