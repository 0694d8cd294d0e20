// Inverts an image of bytes.

__global__ void before(unsigned char* out, const unsigned char* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = ~in[i];  // expect: narrow-access
}

__global__ void after(uint4* out, const uint4* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const uint4 v = in[i];
  out[i] = {~v.x, ~v.y, ~v.z, ~v.w};
}

#include "../host.h"

int main() {
  const int n = 1 << 25;
  unsigned char* in = makeBuffer<unsigned char>(n, [](size_t i) { return 192 + hashIndex(i, 2); });
  float* out = makeFloats(n / 4);
  runAndPrintSum("before", out, n / 4, [&] { before<<<n / 256, 256>>>((unsigned char*)out, in); });
  runAndPrintSum("after", out, n / 4, [&] { after<<<n / 4096, 256>>>((uint4*)out, (uint4*)in); });
}
