// Faults that are not written as the rules' examples have them. Each gets one finding, on its line.
#include <stdint.h>

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void array_of_structs(float* out, const Particle* particles, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * particles[i].mass;  // expect: uncoalesced-global
}

__device__ __forceinline__ float4 load4(const float* from) { return *reinterpret_cast<const float4*>(from); }

__global__ void through_a_helper(float4* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = load4(in + 64 * i);  // expect: uncoalesced-global
}

__device__ __forceinline__ float peek(const float* at) {
  float value;
  asm volatile("ld.shared.f32 %0, [%1];" : "=f"(value) : "r"(uint32_t(__cvta_generic_to_shared(at))));
  return value;
}

// warplint: launch grid=4096 block=32,8
__global__ void through_assembly(float* out) {
  __shared__ float rows[32 * 32];
  for (int r = threadIdx.y; r < 32; r += 8) rows[r * 32 + threadIdx.x] = r;
  __syncthreads();
  float sum = 0;
  for (int c = 0; c < 32; ++c)
    sum += peek(&rows[threadIdx.x * 32 + c]);  // expect: bank-conflict
  out[blockIdx.x * 256 + threadIdx.y * 32 + threadIdx.x] = sum;
}

// The compiler gives these divisions the line of the loop.
// warplint: launch grid=1024 block=256 n=4000000 width=100 height=50
__global__ void wide_indices(float* out, int64_t n, int64_t width, int64_t height) {
  for (int64_t i = blockIdx.x * 256ll + threadIdx.x; i < n; i += gridDim.x * 256ll) {
    const int64_t row = i / width;  // expect: slow-division
    const int64_t plane = row / height;
    out[i] = plane;
  }
}

template <class T>
__global__ void columns(T* out, const T* in, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = in[x * n + y];  // expect: uncoalesced-global
}

void launch(float* a, double* b) {
  const dim3 block(32, 8), grid(2048 / block.x, 2048 / block.y);
  columns<<<grid, block>>>(a, a, 2048);
  columns<double><<<grid, block>>>(b, b, 2048);
}

// One index is taken apart on three lines, which is one cause.
// warplint: launch grid=4096 block=256 width=100 height=50 depth=20
__global__ void coordinates(int* out, int width, int height, int depth) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = i % width;  // expect: slow-division
  const int y = i / width % height;
  const int z = i / (width * height) % depth;
  out[i] = x + 3 * y + 5 * z;
}

// With no launch given. In a block of 16 by 16, half of a warp repeats the other's addresses.
__global__ void rows_by_lane(float* out, const float* a, const float* b, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  float dot = 0;
  for (int k = 0; k < n; ++k) dot += a[row * n + k] * b[k * n + column];  // expect: uncoalesced-global
  out[column * n + row] = dot;
}

// The division just above a kernel is not the kernel's.
float halved(float x, float by) { return x / by; }
// warplint: launch grid=65536 block=256 width=100 height=50
__global__ void below_a_division(long* out, long width, long height) {
  const long row = blockIdx.x;
  const long x = row % width;  // expect: slow-division
  const long y = row / width % height;
  const long z = row / (width * height);
  out[row * 256 + threadIdx.x] = x + 3 * y + 5 * z;
}

// warplint: launch grid=16384 block=256
__global__ void entry_by_bytes(int* out, const unsigned char* table, const unsigned short* codes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned char* entry = table + 8 * codes[i];
  int sum = 0;
  for (int j = 0; j < 8; ++j) sum += entry[j] << j;  // expect: uncoalesced-global
  out[i] = sum;
}

// Enough arithmetic that the accesses alone are a small part of the instructions.
// warplint: launch grid=24576 block=256 n=6291456
__global__ void thin_and_busy(short* out, const short* a, const short* b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = a[i], y = b[i];  // expect: narrow-access
  for (int k = 0; k < 10; ++k) x = x * y + k;
  out[i] = __float_as_int(x);
}
