// The program ends before its kernel has printed.
#include <cstdio>

__global__ void greet() { printf("hello from %d\n", threadIdx.x); }

int main() { greet<<<1, 2>>>(); }  // blamed
