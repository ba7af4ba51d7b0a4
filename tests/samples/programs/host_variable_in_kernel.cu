// A kernel names a variable of the host's, and calls a host function.
#include <cstdlib>

int scale = 3;

__global__ void multiply(int* out) {
  *out = scale;  // blamed
  *out += rand();
}

int main() { multiply<<<1, 1>>>(nullptr); }
