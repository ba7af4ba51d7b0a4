// report.html: the files of src/report/page around the findings, the numbers and the pictures.
#pragma once

#include "src/data/devices.h"
#include "src/plots/picture.h"

std::string page_of(const Devices& devices, const Pictures& pictures);
