// Transposes a square matrix through a tile in shared memory.

__global__ void before(float* out, const float* in, int n) {
  __shared__ float tile[32][32];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int j = threadIdx.y; j < 32; j += 8)
    tile[j][threadIdx.x] = in[(y + j) * n + x + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    out[(x + j) * n + y + threadIdx.x] = tile[threadIdx.x][j];  // expect: bank-conflict
}

__global__ void after(float* out, const float* in, int n) {
  __shared__ float tile[32][33];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int j = threadIdx.y; j < 32; j += 8)
    tile[j][threadIdx.x] = in[(y + j) * n + x + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    out[(x + j) * n + y + threadIdx.x] = tile[threadIdx.x][j];
}

#include "../host.h"

int main() {
  const int n = 4096;
  const dim3 grid(n / 32, n / 32), block(32, 8);
  float *in = makeFloats(n * n), *out = makeFloats(n * n);
  runAndPrintSum("before", out, n, [&] { before<<<grid, block>>>(out, in, n); });
  runAndPrintSum("after", out, n, [&] { after<<<grid, block>>>(out, in, n); });
}
