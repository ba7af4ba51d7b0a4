// Grades a folder of submissions, on the GPU if there is one and otherwise on the emulator.
#pragma once

#include "homework/grader/options.h"

namespace homework {

// Writes gradebook.csv and feedback/ in options.output. What an earlier run finished is kept.
int make_gradebook(const Options& options);

}  // namespace homework
