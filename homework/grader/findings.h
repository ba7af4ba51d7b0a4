// What the emulator's findings mean for a run.
#pragma once

#include <vector>

#include "homework/grader/run.h"
#include "src/emulator/verdict.h"

namespace homework {

using Findings = std::vector<emulator::Finding>;

// `run` has been judged by its product and by how it ended. Findings can fail it, or name the cause
// of its failure, but never pass it.
void apply_findings(const Findings& findings, Run& run);

// For a run in which no kernel ran and no data moved, so that even a right solution may trip or
// give up. Only a broken limit counts.
Run judge_limits(const Findings& findings);

}  // namespace homework
