// --explain: counts that account for the times.
#pragma once

#include "src/harness/options.h"

// Gives the exit status.
int explain(const Options& options);
