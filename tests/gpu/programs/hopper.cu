// Exercises Hopper's TMA tensor copies, warpgroup MMA (wgmma) and distributed shared memory, as well as
// surfaces and textures. Requires sm_90a.
#include <cooperative_groups.h>
#include <cuda.h>
#include <stdint.h>

#include <cuda/barrier>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

extern "C" __global__ void tensor_copy(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) float tile[16][32];
  __shared__ uint64_t arrived;
  const int at[2] = {int(blockIdx.x) * 32, int(blockIdx.y) * 16};
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&arrived, 1);
    ptx::fence_proxy_async();
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &arrived, sizeof tile);
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, at, &arrived);
  }
  __syncthreads();
  while (!ptx::mbarrier_try_wait_parity(&arrived, 0)) continue;
  for (int row = threadIdx.x / 32; row < 16; row += 4) tile[row][threadIdx.x % 32] += 1;
  ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, at, tile);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

#define FOUR(kind, d, i) kind(d[i]), kind(d[i + 1]), kind(d[i + 2]), kind(d[i + 3])
#define SIXTEEN(kind, d) FOUR(kind, d, 0), FOUR(kind, d, 4), FOUR(kind, d, 8), FOUR(kind, d, 12)
#define RESULTS "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15}"
#define PRODUCT "wgmma.mma_async.sync.aligned."

extern "C" __global__ void warpgroup_products(float* out) {
  __shared__ alignas(1024) uint32_t operands[4096];
  for (int i = threadIdx.x; i < 4096; i += 128) operands[i] = 0;
  __syncthreads();
  const uint64_t plain = __cvta_generic_to_shared(operands) >> 4 | 8ull << 16 | 16ull << 32;
  const uint64_t swizzled = __cvta_generic_to_shared(operands) >> 4 | 64ull << 32 | 1ull << 62;
  float d[16] = {};
  int whole[16] = {};
  asm volatile("wgmma.fence.sync.aligned;");
  asm volatile(PRODUCT "m64n32k16.f32.f16.f16 " RESULTS ", %16, %16, 1, 1, 1, 0, 0;" : SIXTEEN("+f", d) : "l"(plain));
  asm volatile(PRODUCT "m64n32k16.f32.bf16.bf16 " RESULTS ", %16, %16, 1, 1, 1, 0, 0;" : SIXTEEN("+f", d) : "l"(swizzled));
  asm volatile(PRODUCT "m64n32k16.f32.f16.f16 " RESULTS ", {%17,%17,%17,%17}, %16, 1, 1, 1, 0;" : SIXTEEN("+f", d) : "l"(plain), "r"(threadIdx.x));
  asm volatile(PRODUCT "m64n32k8.f32.tf32.tf32 " RESULTS ", %16, %16, 1, 1, 1;" : SIXTEEN("+f", d) : "l"(plain));
  asm volatile(PRODUCT "m64n32k32.f32.e4m3.e4m3 " RESULTS ", %16, %16, 1, 1, 1;" : SIXTEEN("+f", d) : "l"(plain));
  asm volatile(PRODUCT "m64n32k32.s32.s8.s8 " RESULTS ", %16, %16, 1;" : SIXTEEN("+r", whole) : "l"(plain));
  asm volatile(PRODUCT "m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;" : FOUR("+f", d, 0) : "l"(plain));
  asm volatile(PRODUCT "m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, {%5,%5,%5,%5}, %4, 1, 1, 1, 0;" : FOUR("+f", d, 0) : "l"(plain), "r"(threadIdx.x));
  asm volatile(PRODUCT "m64n24k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11}, %12, %12, 1, 1, 1, 0, 0;"
               : FOUR("+f", d, 0), FOUR("+f", d, 4), FOUR("+f", d, 8) : "l"(plain));
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" : SIXTEEN("+f", d));
  for (int i = 0; i < 16; ++i) out[i * 128 + threadIdx.x] = d[i] + whole[i];
}

extern "C" __global__ void __cluster_dims__(2) neighbours(float* out, int stride) {
  __shared__ int own[1024];
  const auto cluster = cooperative_groups::this_cluster();
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) own[i] = i;
  cluster.sync();
  int* other = cluster.map_shared_rank(own, cluster.block_rank() ^ 1);
  int* same = cluster.map_shared_rank(own, cluster.block_rank());
  const int seen = other[threadIdx.x * stride] + other[threadIdx.x] + same[threadIdx.x * stride];
  cluster.sync();
  other[threadIdx.x * stride] = seen;
  cluster.sync();
  atomicAdd(other + threadIdx.x % 8, 1);
  cluster.sync();
  out[blockIdx.x * blockDim.x + threadIdx.x] = own[threadIdx.x];
}

extern "C" __global__ void images(float* out, cudaSurfaceObject_t surface, cudaTextureObject_t texture) {
  const int x = threadIdx.x, y = blockIdx.x;
  surf2Dwrite(surf2Dread<float>(surface, 4 * x, y) + 0.0f, surface, 4 * x, y);
  const float4 around = tex2Dgather<float4>(texture, x + 0.5f, y + 0.5f);
  out[y * blockDim.x + x] = tex2D<float>(texture, x, y) + around.x + around.w + tex2DLod<float>(texture, y, x, 0);
}

#include "../../../kernels/host.h"

int main() {
  const int width = 128;
  float* x = makeFloats(width * width);

  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  checkCuda(cudaMallocArray(&array, &format, width, width, cudaArraySurfaceLoadStore | cudaArrayTextureGather));
  checkCuda(cudaMemcpy2DToArray(array, 0, 0, x, 4 * width, 4 * width, width, cudaMemcpyDeviceToDevice));
  const cudaResourceDesc resource{cudaResourceTypeArray, {{array}}};
  const cudaTextureDesc textureDesc{};
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture;
  checkCuda(cudaCreateSurfaceObject(&surface, &resource));
  checkCuda(cudaCreateTextureObject(&texture, &resource, &textureDesc, nullptr));

  decltype(&cuTensorMapEncodeTiled) encodeTensorMap;
  checkCuda(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void**)&encodeTensorMap, 12000, 0));
  const cuuint64_t sizes[] = {width, width}, pitch[] = {4 * width};
  const cuuint32_t box[] = {32, 16}, elementStrides[] = {1, 1};
  CUtensorMap map;
  if (encodeTensorMap(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, x, sizes, pitch, box, elementStrides, {}, {}, {}, {}) != CUDA_SUCCESS) return 1;

  runAndPrintSum("neighbours", x, width * width, [&] { neighbours<<<8, 128>>>(x, 4); });
  runAndPrintSum("images", x, width * width, [&] { images<<<width, width>>>(x, surface, texture); });
  runAndPrintSum("tensor_copy", x, width * width, [&] { tensor_copy<<<dim3(width / 32, width / 16), 128>>>(map); });
  runAndPrintSum("warpgroup_products", x, width * width, [&] { warpgroup_products<<<1, 128>>>(x); });
}
