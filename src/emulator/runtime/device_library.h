// The C library's functions as a kernel has them. The compiler sends a kernel's calls here.
#pragma once

#include <atomic>

namespace emulator::runtime {

// Set by printf.
inline std::atomic<bool> kernel_has_printed = false;
inline bool kernel_is_muted = false;

}  // namespace emulator::runtime
