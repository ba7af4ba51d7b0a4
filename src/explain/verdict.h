// The part of --explain that a student reads first: the time, the lines that cost, and the advice.
#pragma once

#include <string>

#include "src/explain/explanation.h"

namespace explain {

// Each gives whole lines of text.
std::string about_time(const Explanation& explanation);
std::string worst_lines(const Explanation& explanation);
std::string all_lines(const Explanation& explanation);
std::string about_advice(const Explanation& explanation);

}  // namespace explain
