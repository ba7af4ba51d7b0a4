#include "src/profile/causes.h"

#include "src/common/format.h"
#include "src/profile/generations.h"

namespace profile {

Causes causes_of(int capability) {
  const Generation& generation = nearest_generation(capability);
  const std::string cards = format("capability %d.%d", capability / 10, capability % 10);
  const std::string unchecked =
      "That is from NVIDIA's tuning guides. The lab has not checked it on " + cards +
      ", nor how such cards serve wide accesses to shared memory.";
  if (!generation.l1_caches_global_loads) {
    return {"Cards of " + cards +
                " do not keep global loads in L1 unless asked, so every sector of every load comes "
                "from L2, and sectors are what a load costs.",
            false, false, unchecked};
  }
  const std::string cached =
      "Cards of " + cards +
      " keep global loads in L1, so only the first use of a sector goes to L2";
  // Before Volta, that cache is the texture cache, and has nothing to do with shared memory's
  // banks.
  if (capability < 70) {
    return {cached + ". It hands out sectors, which are what a load costs.", false, false,
            unchecked};
  }
  const std::string banked = cached + ", and a load then costs its passes over the L1 banks.";
  if (generation.capability != capability || generation.evidence != Evidence::hardware) {
    return {banked, true, false, unchecked};
  }
  return {banked, true, true,
          "The lab has checked that with the profiler, on an H100 and an H200."};
}

}  // namespace profile
