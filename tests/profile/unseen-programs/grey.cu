// Red, green and blue bytes to grey.
#include "../programs/inputs.h"

__global__ void to_grey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    int at = row * width + col;
    grey[at] = 0.21F * rgb[3 * at] + 0.71F * rgb[3 * at + 1] + 0.07F * rgb[3 * at + 2];
  }
}

int main() {
  const int width = 1283, height = 719;
  to_grey<<<dim3((width + 31) / 32, (height + 3) / 4), dim3(32, 4)>>>(
      random_array<unsigned char>(3 * width * height), random_array<unsigned char>(width * height),
      width, height);
  return finish();
}
