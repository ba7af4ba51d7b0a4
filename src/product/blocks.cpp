#include "src/product/blocks.h"

#include "block_sizes.h"
#include "src/common/format.h"

inline namespace product {

std::vector<int> block_sizes() { return {BLOCK_SIZES}; }

std::string block_text(int block) { return format("%02d", block); }

}  // namespace product
