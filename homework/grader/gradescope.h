// What the autograder does on Gradescope, for one student and with no GPU.
#pragma once

#include <string>

#include "homework/grader/class_judge.h"

namespace homework {

std::string gradescope_json(const Judgement& judgement);

// From the folder options.submissions to the file options.output. After the machine's trouble it
// throws RunError and writes nothing, which the site shows as its own failure and not as a score.
int grade_for_gradescope(const Options& options);

}  // namespace homework
