// The host's array is allocated with no sizeof, and the copy back runs past its end.
#include <cstdlib>

int main() {
  int *on_card, *result = (int*)malloc(256);
  cudaMalloc(&on_card, 256 * sizeof(int));
  cudaMemset(on_card, 0, 256 * sizeof(int));
  cudaMemcpy(result, on_card, 256 * sizeof(int), cudaMemcpyDeviceToHost);  // blamed
  free(result);
}
