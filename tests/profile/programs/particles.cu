// Arrays of structs: a step that moves each particle, and forces through a tile.
#include "inputs.h"

struct Point {
  float x, y, z;
};

__global__ void drift(Point* places, const Point* speeds, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Point place = places[i], speed = speeds[i];
  places[i] = {place.x + speed.x, place.y + speed.y, place.z + speed.z};
}

__global__ void pull(const float4* bodies, float* forces, int n) {
  __shared__ float4 tile[128];
  int i = blockIdx.x * 128 + threadIdx.x;
  float4 own = bodies[i];
  float force = 0;
  for (int start = 0; start < n; start += 128) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128; j++) {
      float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
      force += own.w * tile[j].w / (1 + dx * dx + dy * dy + dz * dz);
    }
    __syncthreads();
  }
  forces[i] = force;
}

int main() {
  const int n = 100000, bodies = 2048;
  drift<<<(n + 255) / 256, 256>>>(reinterpret_cast<Point*>(random_array<float>(3 * n)),
                                  reinterpret_cast<Point*>(random_array<float>(3 * n)), n);
  pull<<<bodies / 128, 128>>>(reinterpret_cast<float4*>(random_array<float>(4 * bodies)),
                              random_array<float>(bodies), bodies);
  return finish();
}
