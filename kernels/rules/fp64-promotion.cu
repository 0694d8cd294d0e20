// Gamma correction.

__global__ void before(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1.055 * pow(in[i], 0.4167) - 0.055;  // expect: fp64-promotion
}

__global__ void after(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1.055f * powf(in[i], 0.4167f) - 0.055f;
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *in = makeFloats(n), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, in); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, in); });
}
