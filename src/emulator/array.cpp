#include "src/emulator/array.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <unordered_map>

#include "src/common/format.h"
#include "src/emulator/access.h"

namespace emulator {
namespace {

// Never destroyed, since a program's own global Arrays may outlive any other object.
std::vector<Array*>& registry() {
  static auto* const arrays = new std::vector<Array*>;
  return *arrays;
}

std::vector<Site> sites{{nullptr, Manner::plain, true}};  // the first is the host's

std::ptrdiff_t divide_down(std::ptrdiff_t value, std::size_t by) {
  const auto divisor = static_cast<std::ptrdiff_t>(by);
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

}  // namespace

std::uint32_t number_of(const Site& site) {
  static std::unordered_map<const void*, std::uint32_t> numbers;
  const auto [entry, is_new] = numbers.try_emplace(site.code, sites.size());
  if (is_new) sites.push_back(site);
  return entry->second;
}

const Site& site_of(Stamp stamp) { return sites[stamp.site]; }

std::shared_ptr<void> allocate_guarded(std::size_t bytes) {
  const std::size_t whole = bytes + 2 * GUARD_AROUND_GLOBAL;
  void* const memory =
      mmap(nullptr, whole, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole < bytes || memory == MAP_FAILED) throw std::bad_alloc();
  std::shared_ptr<void> usable(static_cast<char*>(memory) + GUARD_AROUND_GLOBAL,
                               [=](void*) { munmap(memory, whole); });
  if (mprotect(usable.get(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return usable;
}

Array::Array(std::string name, void* start, std::size_t bytes, std::size_t element_bytes,
             Space space)
    : name(std::move(name)),
      space(space),
      start(static_cast<char*>(start)),
      bytes(bytes),
      element_bytes(element_bytes),
      extents{bytes / element_bytes},
      word_bits_(__builtin_ctzll(element_bytes)),
      histories_(nullptr, std::free) {
  if (space == Space::global) registry().push_back(this);
}

Array::~Array() {
  registry().erase(std::remove(registry().begin(), registry().end(), this), registry().end());
}

void Array::set_rows(std::size_t cols, std::size_t stride) {
  row_bytes = cols * element_bytes;
  stride_bytes = stride * element_bytes;
  extents = {(bytes + stride_bytes - 1) / stride_bytes, cols};
}

void Array::poison() {
  std::memset(start, 0xff, bytes);
  poison_word = ~0U;
}

void Array::mark_written(std::size_t offset, std::size_t count) {
  if (count == 0) return;
  History* const first = histories_at(offset, count);
  std::fill_n(first, count >> word_bits_, History{{BY_HOST, 0, 0}, {}, {}});
}

std::optional<std::size_t> Array::first_unwritten(std::size_t offset, std::size_t count) const {
  const std::size_t word = std::size_t{1} << word_bits_;
  for (std::size_t at = offset; at < offset + count; at += word) {
    if (histories_ && histories_.get()[at >> word_bits_].write.time != NEVER) continue;
    if (!poison_word || holds_poison(at, std::min(word, bytes - at))) return at;
  }
  return std::nullopt;
}

const void* Array::writer_of(std::size_t offset) const {
  return histories_ ? site_of(histories_.get()[offset >> word_bits_].write).code : nullptr;
}

bool Array::holds_poison(std::size_t offset, std::size_t count) const {
  if (!poison_word) return false;
  const auto* const pattern = reinterpret_cast<const char*>(&*poison_word);
  for (std::size_t at = offset; at < offset + count; ++at) {
    if (start[at] != pattern[at % sizeof *poison_word]) return false;
  }
  return true;
}

std::string Array::element_at(std::ptrdiff_t offset) const {
  if (!has_indices) return name;
  std::ptrdiff_t index = divide_down(offset, element_bytes);
  if (extents.empty()) return index == 0 ? name : format("(&%s)[%td]", name.c_str(), index);
  std::string inner;
  for (std::size_t axis = extents.size() - 1; axis > 0; --axis) {
    const std::size_t length = stride_bytes != 0 ? stride_bytes / element_bytes : extents[axis];
    const std::ptrdiff_t outer = divide_down(index, length);
    inner = format("[%td]", index - outer * static_cast<std::ptrdiff_t>(length)) + inner;
    index = outer;
  }
  return format("%s[%td]", name.c_str(), index) + inner;
}

std::string Array::form() const {
  if (is_dynamic) return format("the launch's %zu bytes of dynamic shared memory", bytes);
  const char* const kind = space == Space::shared ? "shared array" : "array";
  if (extents.empty()) return space == Space::shared ? "a shared variable" : "a variable";
  if (extents.size() == 1) {
    return format("%s %s of %zu elements", space == Space::shared ? "a" : "an", kind, extents[0]);
  }
  std::string sizes;
  for (const std::size_t extent : extents)
    sizes += format(sizes.empty() ? "%zu" : " x %zu", extent);
  const bool starts_with_vowel = sizes[0] == '8' || extents[0] == 11 || extents[0] == 18;
  return format("%s %s %s", starts_with_vowel ? "an" : "a", sizes.c_str(),
                stride_bytes != 0 ? "matrix" : kind);
}

void Array::forget_history() {
  histories_.reset();
  needs_preparing_ = ~std::size_t{0};
}

void Array::prepare_histories(std::size_t offset_and_width) {
  const int bits = std::min(word_bits_, __builtin_ctzll(offset_and_width));
  const std::size_t count = (bytes >> bits) + 1;
  auto* const finer = static_cast<History*>(std::calloc(count, sizeof(History)));
  if (finer == nullptr) throw std::bad_alloc();
  for (std::size_t i = 0; histories_ && i < count; ++i) {
    const History& coarse = histories_.get()[i >> (word_bits_ - bits)];
    if (coarse.write.time != NEVER || coarse.last_read.time != NEVER) finer[i] = coarse;
  }
  histories_.reset(finer);
  word_bits_ = bits;
  needs_preparing_ = (std::size_t{1} << bits) - 1;
}

const std::vector<Array*>& global_arrays() { return registry(); }

Array* array_at(const void* address) {
  for (Array* array : registry()) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(array->start);
    if (offset < array->bytes) return array;
  }
  return nullptr;
}

}  // namespace emulator
