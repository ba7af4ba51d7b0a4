#include "src/emulator/wording.h"

#include <cstdint>

#include "src/common/format.h"
#include "src/emulator/source_lines.h"

namespace emulator {
namespace {

std::string coordinates(Index at, Extent extent) {
  return extent.z > 1 ? format("(%u, %u, %u)", at.x, at.y, at.z) : format("(%u, %u)", at.x, at.y);
}

const char* verb_of(const Actor& actor) {
  if (actor.manner == Manner::atomic) return "atomically updates";
  return actor.is_store ? "writes" : "reads";
}

std::string deed(const Actor& actor, const Array& array, std::ptrdiff_t offset) {
  return format("%s %s %s", opening(actor).c_str(), verb_of(actor),
                array.element_at(offset).c_str());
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

}  // namespace

Actor running_thread(const void* code, bool is_store, Manner manner) {
  return {code, place.rank, place.block, is_store, manner};
}

std::string thread_name(int rank) {
  const Extent& block = place.block_extent;
  const unsigned at = rank;
  return "thread " +
         coordinates({at % block.x, at / block.x % block.y, at / block.x / block.y}, block);
}

std::string block_name(Index block) { return "block " + coordinates(block, place.grid_extent); }

std::string opening(const Actor& actor) {
  return prefix_for(actor.code) + thread_name(actor.rank) + " of " + block_name(actor.block);
}

std::string place_of(SourceLine where) {
  const std::string file = where.file;
  return format("%s:%d", file.substr(file.compare(0, 2, "./") == 0 ? 2 : 0).c_str(), where.line);
}

std::string prefix_for(SourceLine where) { return place_of(where) + ": "; }

std::string opening(SourceLine where) {
  return prefix_for(where) + opening(running_thread(nullptr));
}

bool is_within_warp(const Race& race) {
  return in_one_block(race) && race.later.rank / WARP_SIZE == race.earlier.rank / WARP_SIZE;
}

std::string race_text(const Race& race) {
  const std::string there = place_beside(race.earlier.code, race.later.code);
  const std::string start = deed(race.later, *race.array, race.offset);
  std::string other = thread_name(race.earlier.rank);
  if (race.earlier_is_unfinished) {
    return format(
        "%s before the asynchronous copy that %s starts at %s has arrived.\n"
        "Commit the copy and wait for it; other threads then need a __syncthreads() too.",
        start.c_str(), other.c_str(), there.c_str());
  }
  if (!in_one_block(race)) other += " of " + block_name(race.earlier.block);
  return format("%s, which %s %s at %s.\nThis is a race in %s memory: %s.", start.c_str(),
                other.c_str(), verb_of(race.earlier), there.c_str(),
                race.array->space == Space::shared ? "shared" : "global",
                missing_order(race).c_str()) +
         cure_for(race);
}

std::string outside_text(const Actor& actor, const Array& array, std::ptrdiff_t offset,
                         std::size_t width) {
  std::string text =
      format("%s %s outside %s, %s, at %s", opening(actor).c_str(), verb_of(actor),
             array.name.c_str(), array.form().c_str(), array.element_at(offset).c_str());
  if (width > array.element_bytes && !array.is_dynamic)
    text += format(" (%zu bytes at once)", width);
  if (array.is_dynamic) {
    return text + ".\nCheck the index, and ask for enough: the launch's third argument, or " +
           "for a lab kernel shared_bytes in the Tiling.";
  }
  if (array.stride_bytes == 0) return text + ".\nCheck the index, its guard and the array's size.";
  if (offset >= 0 && offset + width <= array.bytes) {
    return text + format(
                      ".\nThat is the padding of a row: rows start %zu elements apart. "
                      "Check the stride and the column's guard.",
                      array.stride_bytes / array.element_bytes);
  }
  return text + ".\nCheck the guards on its row and column, and the stride.";
}

std::string wild_text(const Actor& actor, const void* address) {
  const bool is_null = reinterpret_cast<std::uintptr_t>(address) < (1 << 20);
  return format("%s %s %s", opening(actor).c_str(), verb_of(actor),
                is_null ? "through a null pointer."
                        : "an address that is in no array on the GPU.\n"
                          "Is it a host pointer, or is the index far too large?");
}

std::string unwritten_text(const Actor& actor, const Array& array, std::size_t offset) {
  const std::string hint = array.space == Space::global
                               ? array.unwritten_hint
                               : "Shared memory starts as rubbish. Fill every element that is "
                                 "read, with zero beyond an edge.";
  return deed(actor, array, offset) + " before it is written." + (hint.empty() ? "" : "\n" + hint);
}

std::string misaligned_text(const Actor& actor, const Array* array, const char* address,
                            std::size_t alignment) {
  const std::string where = array == nullptr
                                ? ""
                                : format(" of %s, at %s", array->name.c_str(),
                                         array->element_at(address - array->start).c_str());
  return format(
      "%s makes a misaligned %zu-byte %s%s.\n"
      "The address must be a multiple of %zu. Take single elements where a row does not start so.",
      opening(actor).c_str(), alignment, actor.is_store ? "store" : "load", where.c_str(),
      alignment);
}

}  // namespace emulator
