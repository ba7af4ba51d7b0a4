// report.html: the files of src/report/page, around the numbers and sentences that they draw.
#pragma once

#include "src/data/devices.h"

namespace report {

// Where the reference sweeps are shown, the published cards join them in the comparison.
std::string page_of(const data::Devices& devices, const data::Devices& wide_sweeps);

}  // namespace report
