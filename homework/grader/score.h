// The course's points for a correct solution.
#pragma once

#include <string>

#include "homework/grader/options.h"

namespace homework {

constexpr int POINTS_FOR_CORRECT = 25;

double speed_points(double seconds, const Thresholds& at);
double points(double seconds, const Thresholds& at);
std::string describe_score(double seconds, const Thresholds& at);

// A scale on which the starter earns nothing for speed, and shared tiles earn it all.
Thresholds thresholds_between(double baseline_seconds, double starter_seconds);

}  // namespace homework
