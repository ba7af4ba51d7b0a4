// Which version of a kernel a curve was timed with, and so whose counts may explain it.
#pragma once

#include <string>
#include <vector>

#include "src/data/devices.h"
#include "src/product/kernel_table.h"

namespace model {

enum class Version {
  current,     // the kernel as it now stands
  unrecorded,  // the file does not say, and the kernel as it now stands is assumed
  handed_out,  // the file does not say, and the lab's kernel before its edit is assumed
  stale,       // not the kernel as it now stands
  other_grid,  // launched on a grid that is not the least to cover C
};

struct TimedKernel {
  const Kernel* kernel;  // null if this build does not hold that version
  Version version;
};

TimedKernel timed_kernel(const data::Series& series);

// The reference curves are nobody's to collect again, so they are never stale.
bool is_stale(const data::Series& series, const data::Device& device);

// "Shared/32", or "Shared/32 (stale)".
std::string title_of(const data::Series& series, const data::Device& device);

}  // namespace model
