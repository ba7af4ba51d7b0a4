// A stretch of global or shared memory that kernels may use, and what has been done to each word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/emulator/include/emulator/thread.h"
#include "src/emulator/stamp.h"

namespace emulator {

// Zeros, aligned as cudaMalloc's memory is, between guards. Pages take memory only once they are
// touched.
enum class Guards { readable, closed };
std::shared_ptr<void> allocate_guarded(std::size_t bytes, Guards guards = Guards::readable);
constexpr std::size_t GUARD_AROUND_GLOBAL = std::size_t{16} << 20;

// What new memory holds. It is huge in every type, but no NaN: a test such as `error > 0.001`
// would let a NaN through.
constexpr std::uint32_t RUBBISH = 0x7a5b7c3d;
constexpr std::uint64_t RUBBISH_PAIR = RUBBISH * 0x100000001;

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

  // Fills it with the word, which from then on means "unwritten".
  void poison(std::uint32_t word = ~0U);
  // Whether the 4-byte words around those bytes are still poison. So a store shows here even if
  // the host or an unchecked block made it.
  bool holds_poison(std::size_t offset, std::size_t count) const;
  std::optional<std::size_t> first_unwritten(std::size_t offset, std::size_t count) const;

  // Where the element's size is not known, the first access tells it.
  void guess_element(std::size_t width);

  // "left[3][5]", also for an offset that is outside.
  std::string element_at(std::ptrdiff_t offset) const;
  // "a 16 x 16 shared array"
  std::string form() const;

  // The histories of the words from `offset` on; `width` bytes are a whole number of them.
  LastAccesses* histories_at(std::size_t offset, std::size_t width) {
    if (((offset | width) & needs_preparing_) != 0) prepare_histories(offset | width);
    return static_cast<LastAccesses*>(histories_.get()) + (offset >> word_bits_);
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
  bool is_constant = false;                     // it is __constant__
  bool has_indices = true;                      // false where it stands for many variables
  std::optional<std::uint32_t> poison_word;     // with none, no read counts as too early
  std::function<std::string()> unwritten_hint;  // why nothing has written it
  std::function<std::string()> origin;          // a sentence on where its size comes from
  bool knows_element = true;
  std::size_t guard_bytes = GUARD_AROUND_GLOBAL;  // an access so near is taken to mean this array

  // Of a shared variable.
  SourceLine declared{"", 0};
  std::size_t alignment = 0;

 private:
  void prepare_histories(std::size_t offset_and_width);

  // A word is an element, until the kernel takes smaller pieces.
  int word_bits_;
  std::size_t needs_preparing_ = ~std::size_t{0};
  std::shared_ptr<void> histories_;
};

// 0 inside it.
std::size_t distance_from(const Array& array, std::uintptr_t address);

// The global array that holds this address, or else the nearest whose guard does; or null.
Array* global_array_near(std::uintptr_t address);

}  // namespace emulator
