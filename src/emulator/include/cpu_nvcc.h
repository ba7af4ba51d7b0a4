// For a program that knows that it runs on the emulator, as where __CPU_NVCC__ is defined.
#pragma once

#include <cstddef>

namespace emulator {

// Names an array on the host or on the GPU, so that messages can give its rows and columns.
void name_matrix(const void* start, const char* name, std::size_t rows, std::size_t cols,
                 std::size_t element_bytes);

// Reports a suspicion if there is work that the host has not waited for.
void expect_finished();

// The CPU time in which a block must end a thread or store a new element. It is 10 s at first.
void set_time_limit(double seconds);

}  // namespace emulator
