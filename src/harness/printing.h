// The three forms of output: a report on one size, a table of several, and CSV.
#pragma once

#include <memory>
#include <string>

#include "src/harness/sweep.h"

namespace harness {

std::unique_ptr<Printer> printer_for(const Plan& plan);

// Six decimals, or more if it takes more to show four significant digits.
std::string seconds_text(double seconds);

}  // namespace harness
