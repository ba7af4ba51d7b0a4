// The system calls that Landlock does not cover, and a confined process may not make.
#pragma once

namespace homework {

// For the calling process and all that it starts. False, with errno, if the kernel refuses.
// Compilers and archivers need to set the modes of the files that they make; a solution does not.
bool filter_system_calls(bool runs_solution);

// Only so much that all which it starts stays in its process group, where the grader can watch it.
bool keep_in_process_group();

}  // namespace homework
