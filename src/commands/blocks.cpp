#include "src/product/blocks.h"

#include <cstdio>

#include "src/commands/command.h"

namespace commands {
namespace {

int list_blocks(const Arguments& /*arguments*/) {
  for (const int block : block_sizes()) std::puts(block_text(block).c_str());
  return 0;
}

const Command COMMAND("blocks", "list the block sizes that have an executable", list_blocks);

}  // namespace

}  // namespace commands
