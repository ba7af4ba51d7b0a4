// What a reader must know where the kernel that was timed may not be the one in front of her.
#pragma once

#include <string>
#include <vector>

#include "src/data/devices.h"

namespace report {

// On one curve. Empty if it is of the kernel as that now stands.
std::string source_note(const data::Series& series, const data::Device& device);

// The same for a device, with curves that share a note named together.
std::vector<std::string> source_notes(const data::Device& device);

}  // namespace report
