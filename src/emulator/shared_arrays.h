// The shared arrays that one launch uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "src/emulator/array.h"
#include "src/emulator/verdict.h"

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
  Array& dynamic() const { return *in_use_.front(); }

  // The array that holds this address, or whose guard does; or null.
  Array* near(std::uintptr_t address);

  // Throws LaunchRefused once the arrays touched are more than a block may have. nvcc too leaves
  // out those that are only declared.
  void touch(const Array& array, const void* code);

  // A card packs the variables in their order, each as aligned as its declaration asks. Gives the
  // variable that would leave this array's start unfit for an access of `width` bytes, or null.
  const Array* misaligner_of(const Array& array, std::size_t width) const;

  // Two extern __shared__ arrays of one scope, which start at one address.
  std::optional<Finding> aliases;

 private:
  std::vector<Array*> in_use_;
  std::vector<const Array*> touched_;
};

}  // namespace emulator
