// It counts on a negative float wrapping as an unsigned. A card makes it 0.
__global__ void convert(float value, unsigned* out) { *out = value; }  // blamed

int main() {
  unsigned* out;
  cudaMallocManaged(&out, sizeof(unsigned));
  convert<<<1, 1>>>(-3, out);
  cudaDeviceSynchronize();
  return (int)*out != -3;
}
