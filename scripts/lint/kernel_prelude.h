// Stands in for what src/product/compiler writes for each plain kernel.
#define KERNEL shared
#define KERNEL_FILE "matmul.cu"
#define KERNELS_LEFT 0
#define LEFT_OUT
#define CAVEAT ""
#define SOURCE_TEXT ""
#define IS_TESTED true
