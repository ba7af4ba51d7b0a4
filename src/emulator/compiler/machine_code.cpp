#include "src/emulator/compiler/machine_code.h"

#include <elf.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "src/common/format.h"
#include "src/common/text.h"

namespace emulator::compiler {
namespace {

constexpr int OLDEST_CAPABILITY = 70;

// NVIDIA does not publish these bits. tests/slow holds them against what cuobjdump prints.
struct Instruction {
  std::uint64_t low, high;

  // One whose predicate is "never" only takes up time.
  bool loads_shared() const { return (low & 0xfff) == 0x984 && (low >> 12 & 0xf) != 0xf; }
  // 0 for up to 4 bytes, 1 for 8 and 2 for 16.
  int width() const {
    const auto size = static_cast<int>(high >> 9 & 7);
    return size == 5 || size == 6 ? size - 4 : 0;
  }
};

// All zeros if it lies beyond the file's end.
template <typename Record>
Record record_at(const std::string& file, std::size_t offset) {
  Record record{};
  if (offset <= file.size() && file.size() - offset >= sizeof record) {
    std::memcpy(&record, &file[offset], sizeof record);
  }
  return record;
}

}  // namespace

// A cubin is an ELF file, with a section .text.NAME for each function.
std::string shared_loads_in(const std::string& cubin) {
  const auto header = record_at<Elf64_Ehdr>(cubin, 0);
  const int flags_shift = header.e_ident[EI_ABIVERSION] < 8 ? 0 : 8;
  const auto capability = static_cast<int>(header.e_flags >> flags_shift & 0xff);
  if (header.e_machine != EM_CUDA || capability < OLDEST_CAPABILITY) return "";

  const auto section = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const std::string prefix = ".text.";
  std::string report;
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr code = section(index);
    const std::size_t name_at = section(header.e_shstrndx).sh_offset + code.sh_name;
    if (name_at >= cubin.size() || code.sh_size > cubin.size()) continue;
    const std::string name = &cubin[name_at];
    if (!starts_with(name, prefix)) continue;

    std::array<int, 3> loads{};
    for (std::size_t at = 0; at < code.sh_size; at += sizeof(Instruction)) {
      const auto instruction = record_at<Instruction>(cubin, code.sh_offset + at);
      if (instruction.loads_shared()) ++loads[instruction.width()];
    }
    report +=
        format("ptxas info    : Shared loads of '%s' for 'sm_%d': %d narrow, %d pairs, %d quads\n",
               name.substr(prefix.size()).c_str(), capability, loads[0], loads[1], loads[2]);
  }
  return report;
}

}  // namespace emulator::compiler
