// Applies one of two iterated functions to each element, each function to half of the elements.

__device__ __forceinline__ float logistic(float x) {
  for (int i = 0; i < 64; ++i) x = 2.5f * x * (1 - x);
  return x;
}

__device__ __forceinline__ float damped(float x) {
  for (int i = 0; i < 64; ++i) x = fmaxf(0.1f, fmaf(x, 0.9f, 0.02f));
  return x;
}

__global__ void before(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  if (i % 2 == 0)  // expect: divergent-branch
    out[i] = logistic(x);
  else
    out[i] = damped(x);
}

__global__ void after(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  if (i / 32 % 2 == 0)
    out[i] = logistic(x);
  else
    out[i] = damped(x);
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *in = makeBuffer<float>(n, [](size_t) { return 0.5f; }), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, in); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, in); });
}
