// For clang-tidy, in place of the header that the Makefile writes.
#define BLOCK_SIZES 16
