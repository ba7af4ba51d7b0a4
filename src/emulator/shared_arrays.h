// The shared arrays that one launch uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/emulator/array.h"

namespace emulator {

class SharedArrays {
 public:
  explicit SharedArrays(std::size_t dynamic_bytes);
  ~SharedArrays();
  SharedArrays(const SharedArrays&) = delete;
  SharedArrays& operator=(const SharedArrays&) = delete;

  // A block must not see what the one before it left.
  void begin_block();
  void use(Array& array);
  const std::vector<Array*>& in_use() const { return in_use_; }

  // The array that holds this address, or whose guard does; or null.
  Array* near(std::uintptr_t address);

  // Throws LaunchRefused once the arrays touched are more than a block may have. nvcc too leaves
  // out those that are only declared.
  void touch(const Array& array, const void* code);

 private:
  std::vector<Array*> in_use_;
  std::vector<const Array*> touched_;
};

}  // namespace emulator
