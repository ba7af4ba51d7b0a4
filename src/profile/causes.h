// What a global load costs on each generation, in words, and how much of that has been checked.
#pragma once

#include <string>

namespace profile {

struct Causes {
  std::string global_loads;
  bool l1_passes;  // whether passes over the L1 cache's banks count; if not, sectors from L2 do
  bool l1_tags;    // whether its tag banks are known too
  std::string checked;
};

Causes causes_of(int capability);

}  // namespace profile
