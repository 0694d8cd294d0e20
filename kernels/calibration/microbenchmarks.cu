// The microbenchmarks of `warplint calibrate`. Each isolates one constant of the timing model.
//
// The program times a short and a long launch of each kernel, and prints JSON. The difference excludes
// the launch overhead; warplint solves for the constant with which its model predicts that difference.
//
// The parameter `zero` is 0 at run time. Masking a loaded value with it makes the next address depend
// on the load, while the model can still compute that address.
#include <algorithm>
#include <vector>

#include "../host.h"

#define BENCHMARK(name) extern "C" __global__ void name(unsigned* data, int trips, unsigned zero)

/// The number of dependent operations in each loop iteration of `chain`.
constexpr int kLinks = 16;
constexpr int kWordsPerLine = 32;
/// The cache lines that `scattered_reads` accesses, which must fit in L2. With a large L2 there are
/// more, so that few blocks request the same line concurrently: Hopper would merge those requests.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ >= 890
constexpr unsigned kWindowLines = 131072;
#else
constexpr unsigned kWindowLines = 8192;
#endif
constexpr size_t kDataBytes = size_t{512} << 20;

__constant__ unsigned table[1024];

/// Prevents dead-code elimination of the computation of `value`.
__device__ void keep(unsigned* data, unsigned value, unsigned zero) {
  if ((value & zero) != 0) data[0] = value;
}

template <class Link>
__device__ void chain(unsigned* data, int trips, unsigned zero, Link link) {
  unsigned value = threadIdx.x;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip)
#pragma unroll
    for (int i = 0; i < kLinks; ++i) value = link(value, trip * kLinks + i);
  keep(data, value, zero);
}

BENCHMARK(branches) {
  unsigned value = threadIdx.x;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) value = value * value + 1;
  keep(data, value, zero);
}

BENCHMARK(barriers) {
  chain(data, trips, zero, [](unsigned value, int) {
    __syncthreads();
    return value * value + 1;
  });
}

BENCHMARK(special_functions) {
  chain(data, trips, zero, [](unsigned value, int) {
    float result;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(__uint_as_float(value)));
    return __float_as_uint(result);
  });
}

BENCHMARK(shared_chain) {
  __shared__ unsigned words[32];
  words[threadIdx.x] = threadIdx.x;
  __syncwarp();
  chain(data, trips, zero, [=](unsigned value, int) { return words[value & zero]; });
}

BENCHMARK(constant_chain) {
  chain(data, trips, zero, [=](unsigned value, int) { return table[value & zero]; });
}

BENCHMARK(divergent_constants) {
  chain(data, trips, zero, [=](unsigned value, int step) {
    return value + table[threadIdx.x % 32 + (step & zero)];
  });
}

BENCHMARK(one_line_chain) {
  chain(data, trips, zero, [=](unsigned value, int) { return __ldg(data + (value & zero)); });
}

BENCHMARK(new_line_chain) {
  chain(data, trips, zero, [=](unsigned value, int step) {
    return __ldg(data + step * kWordsPerLine + (value & zero));
  });
}

BENCHMARK(read_once) {
  const uint4* own = reinterpret_cast<uint4*>(data) + blockIdx.x * 4 * trips * blockDim.x;
  unsigned sum = 0;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip)
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const uint4 words = own[(4 * trip + i) * blockDim.x + threadIdx.x];
      sum += words.x + words.y + words.z + words.w;
    }
  keep(data, sum, zero);
}

/// Each lane bypasses L1 and reads one sector of a different cache line from L2.
BENCHMARK(scattered_reads) {
  chain(data, trips, zero, [=](unsigned value, int step) {
    const unsigned line = ((blockIdx.x + 67 * step) * blockDim.x + threadIdx.x) % kWindowLines;
    return value + __ldcg(data + line * kWordsPerLine + line % 4 * 8);
  });
}

/// Uses a float because the compiler would aggregate a warp's integer atomics into one.
BENCHMARK(one_counter) {
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) atomicAdd(reinterpret_cast<float*>(data), 1.0f);
}

BENCHMARK(nothing) {}

namespace {

using Kernel = void (*)(unsigned*, int, unsigned);

struct LaunchSize {
  int blockCount;
  int tripCount;
};

struct Experiment {
  const char* constantName;
  const char* kernelName;
  Kernel kernel;
  int blockSize;
  LaunchSize shortLaunch;
  LaunchSize longLaunch;
  bool warmL2 = true;
  int sharedBytes = 0;
};

int getDeviceAttribute(cudaDeviceAttr attribute) {
  int value = 0;
  checkCuda(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}
}

/// Returns the median duration of `launch` in nanoseconds. `prepare` runs untimed before each sample.
template <class Prepare, class Launch>
double measureNanoseconds(Prepare prepare, Launch launch) {
  cudaEvent_t start, end;
  checkCuda(cudaEventCreate(&start));
  checkCuda(cudaEventCreate(&end));
  std::vector<float> milliseconds(21);
  for (float& sample : milliseconds) {
    prepare();
    // Keep the GPU busy while the host enqueues the timed work, to exclude host latency.
    spin<<<1, 1>>>(200'000);
    checkCuda(cudaEventRecord(start));
    launch();
    checkCuda(cudaEventRecord(end));
    checkCuda(cudaGetLastError());
    checkCuda(cudaEventSynchronize(end));
    checkCuda(cudaEventElapsedTime(&sample, start, end));
  }
  checkCuda(cudaEventDestroy(start));
  checkCuda(cudaEventDestroy(end));
  std::sort(milliseconds.begin(), milliseconds.end());
  return 1e6 * milliseconds[milliseconds.size() / 2];
}

double measureClockGigahertz() {
  constexpr long long kCycles = 10'000'000;
  const auto timeSpin = [](long long cycles) { return measureNanoseconds([] {}, [=] { spin<<<1, 1>>>(cycles); }); };
  // Warm up, because an idle GPU takes time to reach its full clock rate.
  timeSpin(4 * kCycles);
  const double baselineNanoseconds = timeSpin(kCycles);
  return kCycles / (timeSpin(2 * kCycles) - baselineNanoseconds);
}

/// The grid size at which `read_once` reads all `kDataBytes`, with 256-thread blocks and one iteration.
constexpr int kFullGridSize = kDataBytes / (256 * 64);

void printLaunch(const char* key, const Experiment& experiment, LaunchSize size, unsigned* data) {
  unsigned* evictionBuffer = data + kDataBytes / sizeof(unsigned);
  const auto launch = [&] {
    experiment.kernel<<<size.blockCount, experiment.blockSize, experiment.sharedBytes>>>(data, size.tripCount, 0);
  };
  // Reading a different buffer evicts `data` from L2 and leaves no dirty lines.
  const auto prepare = [&] {
    if (experiment.warmL2) return launch();
    read_once<<<kFullGridSize, 256>>>(evictionBuffer, 1, 0);
  };
  printf(R"(, "%s": {"grid": %d, "trips": %d, "nanoseconds": %.0f})", key, size.blockCount, size.tripCount,
         measureNanoseconds(prepare, launch));
}

}  // namespace

int main() {
  cudaDeviceProp device;
  checkCuda(cudaGetDeviceProperties(&device, 0));
  const int smCount = device.multiProcessorCount;
  const int maxSharedBytes = getDeviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  checkCuda(cudaFuncSetAttribute(branches, cudaFuncAttributeMaxDynamicSharedMemorySize, maxSharedBytes));
  unsigned* data = nullptr;
  checkCuda(cudaMalloc(&data, 2 * kDataBytes));
  checkCuda(cudaMemset(data, 1, 2 * kDataBytes));

#define KERNEL(name) #name, name
  // In dependency order: no experiment depends on the constant of a later one.
  const Experiment experiments[] = {
      {"branch_latency", KERNEL(branches), 32, {1, 2048}, {1, 16384}},
      {"barrier_latency", KERNEL(barriers), 128, {1, 64}, {1, 512}},
      {"xu_latency", KERNEL(special_functions), 32, {1, 64}, {1, 1024}},
      {"shared_latency", KERNEL(shared_chain), 32, {1, 64}, {1, 512}},
      {"constant_address", KERNEL(divergent_constants), 512, {1, 2}, {1, 32}},
      {"constant_latency", KERNEL(constant_chain), 32, {1, 64}, {1, 512}},
      {"l1_latency", KERNEL(one_line_chain), 32, {1, 64}, {1, 512}},
      {"l2_latency", KERNEL(new_line_chain), 32, {1, 32}, {1, 256}},
      {"dram_latency", KERNEL(new_line_chain), 32, {1, 32}, {1, 256}, false},
      {"block_interval", KERNEL(nothing), 32, {smCount * 256, 0}, {smCount * 2048, 0}},
      // One block occupies a whole SM, and runs for longer than it takes to dispatch the next block.
      {"block_latency", KERNEL(branches), 32, {smCount * 16, 32}, {smCount * 256, 32}, true,
       maxSharedBytes},
      {"l2_requests", KERNEL(scattered_reads), 256, {smCount * 8, 1}, {smCount * 32, 1}},
      {"dram_efficiency", KERNEL(read_once), 256, {kFullGridSize / 8, 2}, {kFullGridSize / 2, 2}, false},
      {"atomic", KERNEL(one_counter), 32, {smCount, 8}, {smCount, 64}},
  };

  // DRAM transfers data on both clock edges. The clock rate attribute is in kilohertz.
  const double bandwidth = 2e-6 * getDeviceAttribute(cudaDevAttrMemoryClockRate) *
                           getDeviceAttribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  printf(R"({"name": "%s", "arch": "sm_%d%d", "multiprocessors": %d, "gigahertz": %.3f, )"
         R"("dram_gigabytes_per_second": %.0f, "l2_mebibytes": %g, "experiments": [)",
         device.name, device.major, device.minor, smCount, measureClockGigahertz(), bandwidth,
         device.l2CacheSize / 1048576.0);
  for (const Experiment& experiment : experiments) {
    printf("%s\n" R"({"constant": "%s", "kernel": "%s", "block": %d, "shared": %d, "l2": "%s")",
           &experiment == experiments ? "" : ",", experiment.constantName, experiment.kernelName,
           experiment.blockSize, experiment.sharedBytes, experiment.warmL2 ? "warm" : "cold");
    printLaunch("shorter", experiment, experiment.shortLaunch, data);
    printLaunch("longer", experiment, experiment.longLaunch, data);
    printf("}");
  }
  printf("]}\n");
}
