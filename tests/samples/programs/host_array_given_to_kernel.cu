// A kernel is given a global array of the host's.
int table[32];

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }  // blamed

int main() {
  number<<<1, 32>>>(table);
  return cudaDeviceSynchronize() != cudaSuccess || table[5] != 5;
}
