// Takes square roots, and reports negative inputs.
#include <stdio.h>

__global__ void before(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (in[i] < 0) printf("element %d is negative\n", i);  // expect note: device-printf
  out[i] = sqrtf(in[i]);
}

__global__ void after(float* out, const float* in, int* negative) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (in[i] < 0) *negative = i;
  out[i] = sqrtf(in[i]);
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *in = makeFloats(n), *out = makeFloats(n);
  int* negative = makeBuffer<int>(1, [](size_t) { return -1; });
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, in); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, in, negative); });
}
