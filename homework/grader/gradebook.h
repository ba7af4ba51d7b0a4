// Grades a course site's download, on the GPU if there is one and otherwise on the emulator.
#pragma once

#include "homework/grader/options.h"

namespace homework {

// Writes into options.output. What an earlier run finished is kept. Returns 1 if a row is left to
// be done again, and otherwise 0 whatever the verdicts.
int make_gradebook(const Options& options);

}  // namespace homework
