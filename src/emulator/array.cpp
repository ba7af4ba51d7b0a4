#include "src/emulator/array.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <new>
#include <unordered_map>

#include "src/common/format.h"
#include "src/emulator/access.h"

namespace emulator {
namespace {

// Never destroyed, since a program's own global Arrays may outlive any other object.
std::multimap<std::uintptr_t, Array*>& registry() {
  static auto* const arrays = new std::multimap<std::uintptr_t, Array*>;
  return *arrays;
}

std::vector<Site> sites{{nullptr, AccessKind::plain, true}};  // the first stands for none

std::ptrdiff_t divide_down(std::ptrdiff_t value, std::size_t by) {
  const auto divisor = static_cast<std::ptrdiff_t>(by);
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

}  // namespace

std::uint32_t number_of(const Site& site) {
  static auto& numbers = *new std::unordered_map<const void*, std::uint32_t>;  // outlives exit
  const auto [entry, is_new] = numbers.try_emplace(site.code, sites.size());
  if (is_new) sites.push_back(site);
  return entry->second;
}

const Site& site_of(Stamp stamp) { return sites[stamp.site]; }

std::shared_ptr<void> allocate_guarded(std::size_t bytes, Guards guards) {
  const std::size_t whole = bytes + 2 * GUARD_AROUND_GLOBAL;
  void* const memory = mmap(nullptr, whole, guards == Guards::readable ? PROT_READ : PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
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
      word_bits_(__builtin_ctzll(element_bytes)) {
  if (space == Space::global) registry().emplace(reinterpret_cast<std::uintptr_t>(start), this);
}

Array::~Array() {
  const auto [first, end] = registry().equal_range(reinterpret_cast<std::uintptr_t>(start));
  const auto own =
      std::find_if(first, end, [&](const auto& entry) { return entry.second == this; });
  if (own != end) registry().erase(own);
}

void Array::set_rows(std::size_t cols, std::size_t stride) {
  row_bytes = cols * element_bytes;
  stride_bytes = stride * element_bytes;
  extents = {(bytes + stride_bytes - 1) / stride_bytes, cols};
}

void Array::poison(std::uint32_t word) {
  std::fill_n(reinterpret_cast<std::uint32_t*>(start), (bytes + sizeof word - 1) / sizeof word,
              word);
  poison_word = word;
}

bool Array::holds_poison(std::size_t offset, std::size_t count) const {
  if (!poison_word) return false;
  constexpr std::size_t WORD = sizeof *poison_word;
  // The checker sees every store to shared memory, where a byte's neighbours say nothing of it.
  const std::size_t unit = space == Space::shared ? 1 : WORD;
  const auto* const pattern = reinterpret_cast<const char*>(&*poison_word);
  for (std::size_t at = offset / unit * unit; at < offset + count || at % unit != 0; ++at) {
    if (start[at] != pattern[at % WORD]) return false;
  }
  return true;
}

std::optional<std::size_t> Array::first_unwritten(std::size_t offset, std::size_t count) const {
  if (!poison_word) return std::nullopt;
  const auto* const words = reinterpret_cast<const std::uint32_t*>(start);
  const auto* const end = words + (offset + count) / sizeof *words;
  const auto* const found = std::find(words + offset / sizeof *words, end, *poison_word);
  if (found == end) return std::nullopt;
  return (found - words) * sizeof *words;
}

void Array::guess_element(std::size_t width) {
  if (knows_element) return;
  knows_element = true;
  element_bytes = width == 1 || width == 2 || width == 8 ? width : 4;
  extents = {bytes / element_bytes};
  word_bits_ = __builtin_ctzll(element_bytes);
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
  // Mapped, so that only the pages of the words that are touched take memory.
  const std::size_t size = count * sizeof(LastAccesses);
  void* const finer = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (finer == MAP_FAILED) throw std::bad_alloc();
  for (std::size_t i = 0; histories_ && i < count; ++i) {
    const auto& coarse = static_cast<LastAccesses*>(histories_.get())[i >> (word_bits_ - bits)];
    if (coarse.write.time != NEVER || coarse.last_read.time != NEVER)
      static_cast<LastAccesses*>(finer)[i] = coarse;
  }
  histories_.reset(finer, [size](void* memory) { munmap(memory, size); });
  word_bits_ = bits;
  needs_preparing_ = (std::size_t{1} << bits) - 1;
}

std::size_t distance_from(const Array& array, std::uintptr_t address) {
  const auto start = reinterpret_cast<std::uintptr_t>(array.start);
  if (address < start) return start - address;
  return address - start < array.bytes ? 0 : address - start - array.bytes + 1;
}

Array* global_array_near(std::uintptr_t address) {
  Array* nearest = nullptr;
  const auto consider = [&](Array* array) {
    const std::size_t distance = distance_from(*array, address);
    if (!array->has_indices || distance > array->guard_bytes) return;
    if (nearest == nullptr || distance < distance_from(*nearest, address)) nearest = array;
  };
  const auto above = registry().upper_bound(address);
  if (above != registry().begin()) consider(std::prev(above)->second);
  if (above != registry().end()) consider(above->second);
  return nearest;
}

}  // namespace emulator
