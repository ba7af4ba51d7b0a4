#include "src/emulator/early_reads.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/emulator/scheduler.h"
#include "src/emulator/source_lines.h"

namespace emulator {
namespace {

// Whether each thread has filled one element, of a tile that is larger than the block both ways.
bool is_larger_than_block(Array& tile, Time block_start) {
  const std::size_t wide = std::max(place.block_extent.x, place.block_extent.y);
  if (tile.extents.size() != 2 || place.block_extent.y == 1) return false;
  if (std::min(tile.extents[0], tile.extents[1]) <= wide) return false;
  for (std::size_t row = 0; row < tile.extents[0]; ++row) {
    for (std::size_t col = row < wide ? wide : 0; col < tile.extents[1]; ++col) {
      const std::size_t offset = (row * tile.extents[1] + col) * tile.element_bytes;
      if (tile.histories_at(offset, tile.element_bytes)->write.time >= block_start) return false;
    }
  }
  return true;
}

}  // namespace

Finding read_too_early(const Actor& actor, Array& array, std::size_t offset, const void* filling,
                       Time block_start) {
  Finding read = finding_of(actor, deed_of(actor, array, offset) + " before it is written.",
                            array.start + offset);
  if (array.space == Space::global) {
    if (array.unwritten_hint) read.text += "\n" + array.unwritten_hint();
    return read;
  }

  const Extent& block = place.block_extent;
  if (filling != nullptr && is_larger_than_block(array, block_start)) {
    const Finding cause = finding_at(
        read.kind, array.declared.file, array.declared.line,
        format("%s is %s, but the block has %u x %u threads, and each fills one element.\n"
               "Make the tile's size follow the block's. It leads to this:\n",
               array.name.c_str(), array.form().c_str(), block.x, block.y) +
            read.text);
    return {cause.kind, cause.text, cause.file, cause.line, read.thread, read.block, read.address};
  }
  if (const auto& early = scheduler->early_return()) {
    read.text += format(
        "\n%s returned before the barrier at line %d, and so filled nothing. Keep "
        "every thread that has an element to fill, with zero beyond an edge.",
        thread_name(early->rank).c_str(), early->barrier.line);
  } else {
    read.text +=
        "\nShared memory starts as rubbish. Fill every element that is read, with zero "
        "beyond an edge.";
  }
  if (filling != nullptr && filling != actor.code)
    read.text += " It is filled at " + place_beside(filling, actor.code) + ".";
  return read;
}

}  // namespace emulator
