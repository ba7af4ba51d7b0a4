// What one curve shows, each time beside the counts that changed there.
#pragma once

#include "src/report/findings.h"
#include "src/report/sweep_shape.h"

namespace report {

// Adds its largest step, spike and dip. A noisy point is never part of one.
void add_curve_findings(const SweepShape& curve, Findings& findings);

// Why point i is where it is. The curve must have its counts.
Cause reason_for(const SweepShape& curve, int i);

}  // namespace report
