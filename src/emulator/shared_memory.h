// The emulator's shared memory. The shim turns __shared__ into thread_local, which makes the
// linker gather every such array into one stretch of memory, the program's thread-local segment.
#pragma once

#include <cstddef>
#include <vector>

namespace cpu {

struct Span {
  char* start;
  std::size_t bytes;
};

// Holds every __shared__ variable of every kernel.
Span shared_memory();

// Lends that memory to a launch. Libraries keep variables there too, so it is put back afterwards.
class SharedMemoryLoan {
 public:
  SharedMemoryLoan();
  ~SharedMemoryLoan();
  SharedMemoryLoan(const SharedMemoryLoan&) = delete;
  SharedMemoryLoan& operator=(const SharedMemoryLoan&) = delete;

  // Sets every bit, which is NaN, so that reading a value before it is written spoils the product.
  void poison() const;

 private:
  Span span_;
  std::vector<char> saved_;
};

}  // namespace cpu
