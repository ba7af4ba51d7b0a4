// A stretch of global or shared memory that kernels may use, and what has been done to each word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/emulator/stamp.h"

namespace emulator {

// Zeros, aligned as cudaMalloc's memory is, between guards that can only be read. Pages take memory
// only once they are touched.
std::shared_ptr<void> allocate_guarded(std::size_t bytes);
constexpr std::size_t GUARD_AROUND_GLOBAL = std::size_t{16} << 20;

enum class Space { global, shared };

// The checker knows a global array for as long as it lives. It starts unwritten.
struct Array {
  Array(std::string name, void* start, std::size_t bytes, std::size_t element_bytes = 4,
        Space space = Space::global);
  ~Array();
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  // Makes it a matrix. What lies between `cols` and `stride` is then outside it.
  void set_rows(std::size_t cols, std::size_t stride);

  // Sets every bit, which is NaN.
  void poison();
  void mark_written(std::size_t offset, std::size_t count);
  std::optional<std::size_t> first_unwritten(std::size_t offset, std::size_t count) const;
  // The code of the last kernel store, or null.
  const void* writer_of(std::size_t offset) const;

  // Whether those bytes are still poison. A store that the hooks cannot see shows here.
  bool holds_poison(std::size_t offset, std::size_t count) const;

  // "left[3][5]", also for an offset that is outside.
  std::string element_at(std::ptrdiff_t offset) const;
  // "a 16 x 16 shared array"
  std::string form() const;

  // The histories of the words from `offset` on; `width` bytes are a whole number of them.
  History* histories_at(std::size_t offset, std::size_t width) {
    if (((offset | width) & needs_preparing_) != 0) prepare_histories(offset | width);
    return histories_.get() + (offset >> word_bits_);
  }
  int word_bits() const { return word_bits_; }
  void forget_history();

  std::string name;
  Space space;
  char* start;
  std::size_t bytes, element_bytes;
  std::vector<std::size_t> extents;
  std::size_t row_bytes = 0, stride_bytes = 0;  // of a matrix
  bool is_dynamic = false;                      // the block's extern __shared__ memory
  bool is_input = false;                        // kernels may only read it
  bool has_indices = true;                      // false where it stands for many variables
  std::optional<std::uint32_t> poison_word;     // with none, no read counts as too early
  std::string unwritten_hint;

 private:
  void prepare_histories(std::size_t offset_and_width);

  // A word is an element, until the kernel takes smaller pieces.
  int word_bits_;
  std::size_t needs_preparing_ = ~std::size_t{0};
  std::unique_ptr<History, void (*)(void*)> histories_;
};

const std::vector<Array*>& global_arrays();

// The global array that holds this address, or null.
Array* array_at(const void* address);

}  // namespace emulator
