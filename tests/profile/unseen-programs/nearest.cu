// For each point, the nearest of some centres, which lie in shared memory.
#include "../programs/inputs.h"

constexpr int CENTRES = 24, AXES = 6;

__global__ void assign(const float* points, const float* centres, int* nearest, int n) {
  __shared__ float near[CENTRES * AXES];
  for (int i = threadIdx.x; i < CENTRES * AXES; i += blockDim.x) near[i] = centres[i];
  __syncthreads();
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= n) return;
  float own[AXES], least = 1e30F;
  for (int axis = 0; axis < AXES; axis++) own[axis] = points[point * AXES + axis];
  int best = 0;
  for (int centre = 0; centre < CENTRES; centre++) {
    float distance = 0;
    for (int axis = 0; axis < AXES; axis++) {
      const float apart = own[axis] - near[centre * AXES + axis];
      distance += apart * apart;
    }
    if (distance < least) least = distance, best = centre;
  }
  nearest[point] = best;
}

int main() {
  const int n = 60000;
  assign<<<(n + 127) / 128, 128>>>(random_array<float>(n * AXES),
                                   random_array<float>(CENTRES * AXES), random_array<int>(n), n);
  return finish();
}
