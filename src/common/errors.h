// The three ways a run goes wrong. Each message names the cause and, where there is one, the cure.
#pragma once

#include <functional>
#include <stdexcept>

// Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Exit status 1.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A kernel broke a rule of CUDA on the emulator: its product counts as wrong, and the run goes on.
struct KernelFault : RunError {
  using RunError::RunError;
};

// Runs a program's work, and turns what it throws into a message and an exit status.
int exit_status_of(const std::function<int()>& work);
