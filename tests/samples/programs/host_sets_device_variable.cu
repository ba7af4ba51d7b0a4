// Host code assigns to a __constant__ array, which changes only its own shadow of it.
__constant__ float weights[2];
__managed__ float result;

__global__ void weigh() { result = weights[0] + weights[1]; }

int main() {
  weights[1] = 2;  // blamed
  weigh<<<1, 1>>>();
  cudaDeviceSynchronize();
  return result != 2;
}
