// Each thread keeps 48 running sums.

__device__ __forceinline__ void filter(float* out, const float* in, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[48] = {};
  for (int step = 0; step < steps; ++step) {
    float x = in[step * 4096 + i % 4096];
#pragma unroll
    for (float& sum : sums) x = sum = fmaf(sum, 0.5f, 0.25f * x);  // expect: register-spill
  }
  float total = 0;
#pragma unroll
  for (float sum : sums) total += sum;
  out[i] = total;
}

__global__ void __launch_bounds__(256, 8) before(float* out, const float* in, int steps) {
  filter(out, in, steps);
}

__global__ void __launch_bounds__(256, 4) after(float* out, const float* in, int steps) {
  filter(out, in, steps);
}

#include "../host.h"

int main() {
  const int n = 1 << 19, steps = 32;
  float *in = makeFloats(steps * 4096), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, in, steps); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, in, steps); });
}
