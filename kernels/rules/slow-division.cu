// Computes each element of a 3D array as the sum of a column, a row and a plane term.

__global__ void before(float* out, const float* terms, int width, int height, int depth) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = i % width, y = i / width % height, z = i / width / height % depth;  // expect: slow-division
  out[i] = terms[x] + terms[y] + terms[z];
}

__global__ void after(float* out, const float* terms, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
  out[(z * height + y) * width + x] = terms[x] + terms[y] + terms[z];
}

#include "../host.h"

int main() {
  const int width = 1024, height = 96, depth = 80, n = width * height * depth;
  float *terms = makeFloats(width), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 512, 512>>>(out, terms, width, height, depth); });
  runAndPrintSum("after", out, n, [&] { after<<<dim3(width / 512, height, depth), 512>>>(out, terms, width, height); });
}
