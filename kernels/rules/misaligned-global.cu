// Scales a signal that is stored after a header.

__global__ void before(float* out, const float* packet) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int header = 1;
  out[i] = 2 * packet[header + i];  // expect note: misaligned-global
}

__global__ void after(float* out, const float* packet) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int header = 32;
  out[i] = 2 * packet[header + i];
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *packet = makeBuffer<float>(n + 32, [](size_t) { return 1.0f; }), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, packet); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, packet); });
}
