// The bytes that one launch, copy or access of the host's has used. Two that nothing orders are in
// a race if their footprints clash.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace emulator::runtime {

enum class Use { read, write, atomic };

class Footprint {
 public:
  struct Clash {
    const char* address;
    Use own, other;
  };

  Footprint() = default;
  Footprint(const Footprint&) = delete;
  Footprint& operator=(const Footprint&) = delete;

  void add(const void* start, std::size_t bytes, Use use);
  void add(const Footprint& other);

  std::size_t bytes() const;  // each counted once

  // The lowest byte that both use, unless both only read it or both update it atomically.
  std::optional<Clash> clash_with(const Footprint& other) const;

 private:
  static constexpr std::size_t PAGE_BYTES = 4096, WORD_BITS = 64, USES = 3;
  using Page =
      std::array<std::array<std::uint64_t, PAGE_BYTES / WORD_BITS>, USES>;  // a bit for each byte

  struct Recent {
    std::uintptr_t number;
    Page* page;
  };

  std::unordered_map<std::uintptr_t, Page> pages_;
  std::array<Recent, 61> recent_{};
};

}  // namespace emulator::runtime
