// Stubs the CUDA runtime so that the microbenchmarks' host code runs without a GPU and sees an H200.
// Kernel launches fail silently, and each measured time is longer than the previous one.
#include <string.h>

inline cudaError_t fakeGetDeviceProperties(cudaDeviceProp* device, int) {
  *device = {};
  strcpy(device->name, "Fake GPU");
  device->major = 9;
  device->multiProcessorCount = 132;
  device->l2CacheSize = 60 << 20;
  return cudaSuccess;
}

inline cudaError_t fakeDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  *value = attribute == cudaDevAttrMemoryClockRate        ? 3'201'000
           : attribute == cudaDevAttrGlobalMemoryBusWidth ? 6016
                                                          : 227 * 1024;
  return cudaSuccess;
}

inline cudaError_t fakeEventElapsedTime(float* milliseconds, cudaEvent_t, cudaEvent_t) {
  static float elapsedMilliseconds = 0;
  *milliseconds = elapsedMilliseconds += 0.24f;
  return cudaSuccess;
}

#define cudaGetDeviceProperties fakeGetDeviceProperties
#define cudaDeviceGetAttribute fakeDeviceGetAttribute
#define cudaEventElapsedTime fakeEventElapsedTime
#define cudaEventCreate(event) (*(event) = nullptr, cudaSuccess)
#define cudaEventDestroy(...) cudaSuccess
#define cudaEventRecord(...) cudaSuccess
#define cudaEventSynchronize(...) cudaSuccess
#define cudaFuncSetAttribute(...) cudaSuccess
#define cudaGetLastError() cudaSuccess
#define cudaMalloc(...) cudaSuccess
#define cudaMemset(...) cudaSuccess
