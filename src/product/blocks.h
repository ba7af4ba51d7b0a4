// The Makefile's BLOCKS: the block sizes, and the executable that each has.
#pragma once

#include <string>
#include <vector>

inline namespace product {

std::vector<int> block_sizes();

// As in the names of executables and data files: 8 gives "08".
std::string block_text(int block);

}  // namespace product
