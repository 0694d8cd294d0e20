// Sums an array.

__global__ void before(float* total, const float* in) {
  atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]);  // expect: atomic-contention
}

__global__ void after(float* total, const float* in) {
  __shared__ float sums[32];
  const int lane = threadIdx.x % 32;
  float sum = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (lane == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = sums[lane];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (lane == 0) atomicAdd(total, sum);
}

#include "../host.h"

int main() {
  const int n = 1 << 20;
  float* in = makeBuffer<float>(n, [](size_t i) { return float(hashIndex(i, 4)); });
  float *totalBefore = makeFloats(1), *totalAfter = makeFloats(1);
  runAndPrintSum("before", totalBefore, 1, [&] { before<<<n / 1024, 1024>>>(totalBefore, in); });
  runAndPrintSum("after", totalAfter, 1, [&] { after<<<n / 1024, 1024>>>(totalAfter, in); });
}
