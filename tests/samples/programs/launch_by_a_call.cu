// It launches with cudaLaunchKernel, which the emulator lacks.
__global__ void nothing(int) {}

int main() {
  int value = 1;
  void* arguments[] = {&value};
  return cudaLaunchKernel((void*)nothing, 1, 8, arguments, 0, 0);  // blamed
}
