// The one check that the quick copy of a kernel keeps: each store must lie inside an array. That
// copy is compiled with the calls that g++'s address sanitizer puts before stores.
#pragma once

#include "src/emulator/runtime/footprint.h"

namespace emulator::runtime {

// For as long as this CPU thread runs unchecked blocks of one launch.
struct StoreChecks {
  // The stores to global memory are added to the footprint, if there is one.
  explicit StoreChecks(Footprint* footprint);
  ~StoreChecks();
  StoreChecks(const StoreChecks&) = delete;
  StoreChecks& operator=(const StoreChecks&) = delete;
};

}  // namespace emulator::runtime
