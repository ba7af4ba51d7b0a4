// Stands in for what src/product/compiler writes for each plain kernel.
#define LEFT_OUT
#define CAVEAT ""
#define SOURCE_TEXT ""
#define IS_TESTED true
