// --explain: counts that account for the times.
#pragma once

#include "src/harness/options.h"

namespace harness {

// Gives the exit status.
int run_explain(const Options& options);

}  // namespace harness
