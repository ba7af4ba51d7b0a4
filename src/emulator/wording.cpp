#include "src/emulator/wording.h"

#include <cstdint>

#include "src/common/format.h"
#include "src/emulator/scheduler.h"
#include "src/emulator/source_lines.h"

namespace emulator {
namespace {

std::string coordinates(Index at, Extent extent) {
  return extent.z > 1 ? format("(%u, %u, %u)", at.x, at.y, at.z) : format("(%u, %u)", at.x, at.y);
}

const char* verb_of(const Actor& actor) {
  if (actor.kind == AccessKind::atomic) return "atomically updates";
  return actor.is_store ? "writes" : "reads";
}

bool in_one_block(const Race& race) {
  const Index one = race.later.block;
  const Index other = race.earlier.block;
  return one.x == other.x && one.y == other.y && one.z == other.z;
}

std::string missing_order(const Race& race) {
  if (!in_one_block(race)) return "blocks run in any order";
  if (is_within_warp(race))
    return "there is no __syncwarp() or __syncthreads() between them, and lanes need not run in "
           "step";
  return "there is no __syncthreads() between them";
}

std::string cure_for(const Race& race) {
  const bool same_line = line_of(race.later.code) == line_of(race.earlier.code);
  if (race.earlier_read_it_too && (same_line || !in_one_block(race))) {
    return "\nIf both add to it, one update can be lost: use atomicAdd.";
  }
  if (race.later.is_store && race.earlier.is_store && same_line) {
    return "\nCheck the index: each element needs one owner, or else atomicAdd.";
  }
  if (!in_one_block(race)) {
    return "\nLeave each element to one block, or hand it over with __threadfence() and an atomic "
           "flag.";
  }
  return "";
}

std::string cure_for_overrun(const Array& array, bool is_in_padding) {
  if (array.is_dynamic) {
    const bool is_in_program = scheduler->plan().other_memory != nullptr;
    return std::string("Check the index, and ask for enough: ") +
           (is_in_program ? "the launch's third argument is in bytes."
                          : "shared_bytes in the Tiling.");
  }
  if (array.stride_bytes == 0) return "Check the index, its guard and the array's size.";
  if (!is_in_padding) return "Check the guards on its row and column, and the stride.";
  return format(
      "That is the padding of a row: rows start %zu elements apart. Check the stride and the "
      "column's guard.",
      array.stride_bytes / array.element_bytes);
}

}  // namespace

Actor running_thread(const void* code, bool is_store, AccessKind kind) {
  return {code, place.rank, place.block, is_store, kind};
}

std::string thread_name(int rank) {
  return "thread " + coordinates(block_numbered(rank, place.block_extent), place.block_extent);
}

std::string block_name(Index block) { return "block " + coordinates(block, place.grid_extent); }

std::string opening(const Actor& actor) {
  return prefix_for(actor.code) + thread_name(actor.rank) + " of " + block_name(actor.block);
}

std::string place_of(SourceLine where) {
  const std::string file = where.file;
  return format("%s:%d", file.substr(file.compare(0, 2, "./") == 0 ? 2 : 0).c_str(), where.line);
}

Finding finding_of(const Actor& actor, const std::string& deed, const void* address) {
  const CodeLine at = line_of(actor.code);
  return {Finding::Kind::fault,
          opening(actor) + " " + deed,
          at.file,
          at.line,
          block_numbered(actor.rank, place.block_extent),
          actor.block,
          reinterpret_cast<std::uintptr_t>(address)};
}

Finding finding_of(SourceLine where, const std::string& deed) {
  const Finding unplaced = finding_of(running_thread(nullptr), deed);
  Finding finding = finding_at(unplaced.kind, where.file, where.line, unplaced.text);
  finding.thread = unplaced.thread;
  finding.block = unplaced.block;
  return finding;
}

std::string deed_of(const Actor& actor, const Array& array, std::ptrdiff_t offset) {
  return format("%s %s", verb_of(actor), array.element_at(offset).c_str());
}

bool is_within_warp(const Race& race) {
  return in_one_block(race) && race.later.rank / WARP_SIZE == race.earlier.rank / WARP_SIZE;
}

Finding raced(const Race& race) {
  const std::string there = place_beside(race.earlier.code, race.later.code);
  std::string deed = deed_of(race.later, *race.array, race.offset);
  std::string other = thread_name(race.earlier.rank);
  if (race.earlier_is_unfinished) {
    deed += format(
        " before the asynchronous copy that %s starts at %s has arrived.\n"
        "Commit the copy and wait for it; other threads then need a __syncthreads() too.",
        other.c_str(), there.c_str());
  } else {
    if (!in_one_block(race)) other += " of " + block_name(race.earlier.block);
    deed += format(", which %s %s at %s.\nThis is a race in %s memory: %s.", other.c_str(),
                   verb_of(race.earlier), there.c_str(),
                   race.array->space == Space::shared ? "shared" : "global",
                   missing_order(race).c_str()) +
            cure_for(race);
  }
  return finding_of(race.later, deed, race.array->start + race.offset);
}

Finding outside(const Actor& actor, const Array& array, std::ptrdiff_t offset, std::size_t width) {
  std::string deed = format("%s outside %s, %s, at %s", verb_of(actor), array.name.c_str(),
                            array.form().c_str(), array.element_at(offset).c_str());
  if (width > array.element_bytes && !array.is_dynamic)
    deed += format(" (%zu bytes at once)", width);
  deed += ".\n" + cure_for_overrun(array, offset >= 0 && offset + width <= array.bytes);
  if (array.origin) deed += "\n" + array.origin();
  return finding_of(actor, deed, array.start + offset);
}

Finding wild(const Actor& actor, const void* address, const std::string& what_it_is) {
  const bool is_null = reinterpret_cast<std::uintptr_t>(address) < (1 << 20);
  const std::string what = is_null ? "through a null pointer."
                           : !what_it_is.empty()
                               ? what_it_is
                               : "an address that is in no array on the GPU.\nIs it a host "
                                 "pointer, or is the index far too large?";
  return finding_of(actor, verb_of(actor) + (" " + what), address);
}

Finding misaligned(const Actor& actor, const Array* array, const char* address,
                   std::size_t alignment) {
  const std::string where = array == nullptr
                                ? ""
                                : format(" of %s, at %s", array->name.c_str(),
                                         array->element_at(address - array->start).c_str());
  return finding_of(actor,
                    format("makes a misaligned %zu-byte %s%s.\n"
                           "The address must be a multiple of %zu. Take single elements where a "
                           "row does not start so.",
                           alignment, actor.is_store ? "store" : "load", where.c_str(), alignment),
                    address);
}

Finding overdue(const Actor& actor, double seconds) {
  return finding_of(
      actor,
      format("does not finish: it is still here after %.0f s.\nCheck that each loop around this "
             "line advances, and that no block waits for a later one.",
             seconds));
}

}  // namespace emulator
