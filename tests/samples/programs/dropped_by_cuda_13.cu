// It calls what CUDA 13 has dropped, and CUDA 12 still has.
__global__ void nothing() {}

int main() {
  nothing<<<1, 1>>>();
  return cudaThreadSynchronize();  // blamed
}
