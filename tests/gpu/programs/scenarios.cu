// Scenarios that cover the launch APIs and the ways a process can exit. argv[1] names the scenario.
#include <cooperative_groups.h>
#include <cuda.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

extern "C" __global__ void add(float* x, int n, int stride) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i * stride] += 1;
}

extern "C" __global__ void twice(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

extern "C" __global__ void by_rank(float* x) {
  if (cooperative_groups::this_cluster().block_rank() == 1) x[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

__noinline__ __device__ float ratio(float a, int b) { return a / (b + 3); }
extern "C" __global__ void calls(float* x) { x[threadIdx.x] = ratio(x[threadIdx.x], threadIdx.x); }

extern "C" __global__ void greet() { printf("hello\n"); }

/// Times out after a few seconds, so that a deadlock fails the test instead of hanging it.
extern "C" __global__ void await(volatile int* flag) {
  for (const long start = clock64(); flag[0] == 0 && clock64() - start < 12'000'000'000;) continue;
  flag[1] = flag[0];
}

extern "C" __global__ void raise_flag(volatile int* flag) { flag[0] = 1; }

#include "../../../kernels/host.h"

constexpr int kElementCount = 1 << 16;
float* x;

cudaStream_t createStream() {
  cudaStream_t stream;
  checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

void launchThroughEachApi() {
  int n = 1000, stride = 2;
  void* arguments[] = {&x, &n, &stride};
  for (int i = 0; i < 2; ++i) {
    checkCuda(cudaLaunchCooperativeKernel(add, 8, 128, arguments));
    cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {4, 1, 1};
    const cudaLaunchConfig_t config{dim3(16), dim3(64), 0, nullptr, &cluster, 1};
    checkCuda(cudaLaunchKernelEx(&config, by_rank, x));
    calls<<<1, 32>>>(x);
  }
  // The driver rejects this block size, so the launch must not be recorded.
  twice<<<1, 2048>>>(x);
  cudaGetLastError();

  cudaFunction_t function;
  checkCuda(cudaGetFuncBySymbol(&function, (void*)add));
  decltype(&cuLaunchKernel) launch;
  checkCuda(cudaGetDriverEntryPointByVersion("cuLaunchKernel", (void**)&launch, 12000, 0));
  struct { float* x; int n, stride; } packed{x, 777, 3};
  size_t size = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  for (int i = 0; i < 2; ++i) launch(function, 4, 1, 1, 256, 1, 1, 0, nullptr, nullptr, extra);
}

void launchCapturedGraph() {
  const cudaStream_t stream = createStream();
  cudaGraph_t graph;
  checkCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  add<<<8, 128, 0, stream>>>(x, 1000, 2);
  twice<<<4, 64, 0, stream>>>(x);
  add<<<16, 128, 0, stream>>>(x, 2000, 1);
  checkCuda(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t graphExec;
  checkCuda(cudaGraphInstantiate(&graphExec, graph));
  checkCuda(cudaGraphDestroy(graph));
  for (int i = 0; i < 3; ++i) checkCuda(cudaGraphLaunch(graphExec, stream));
  calls<<<1, 32, 0, stream>>>(x);
}

void launchUpdatedGraph() {
  cudaGraph_t graph;
  checkCuda(cudaGraphCreate(&graph, 0));
  int n = 1000, stride = 1;
  void* arguments[] = {&x, &n, &stride};
  const cudaKernelNodeParams addParams{(void*)add, dim3(8), dim3(128), 0, arguments};
  const cudaKernelNodeParams twiceParams{(void*)twice, dim3(4), dim3(64), 0, arguments};
  cudaGraphNode_t addNode, twiceNode, memsetNode;
  checkCuda(cudaGraphAddKernelNode(&addNode, graph, nullptr, 0, &addParams));
  checkCuda(cudaGraphAddKernelNode(&twiceNode, graph, &addNode, 1, &twiceParams));
  cudaMemsetParams memsetParams{x, 0, 0, 4, 1, 1};
  checkCuda(cudaGraphAddMemsetNode(&memsetNode, graph, &twiceNode, 1, &memsetParams));
  cudaGraphExec_t graphExec;
  checkCuda(cudaGraphInstantiate(&graphExec, graph));
  n = 500, stride = 8, memsetParams.width = 100;
  checkCuda(cudaGraphExecKernelNodeSetParams(graphExec, addNode, &addParams));
  checkCuda(cudaGraphExecMemsetNodeSetParams(graphExec, memsetNode, &memsetParams));
  checkCuda(cudaGraphNodeSetEnabled(graphExec, twiceNode, 0));
  for (int i = 0; i < 2; ++i) checkCuda(cudaGraphLaunch(graphExec, nullptr));
}

void launchFromThreads() {
  std::thread workers[4];
  for (int t = 0; t < 4; ++t)
    workers[t] = std::thread([t] {
      const cudaStream_t stream = createStream();
      for (int i = 0; i < 200; ++i) add<<<8 + t, 128, 0, stream>>>(x + 4096 * t, 1000, 1);
    });
  for (std::thread& worker : workers) worker.join();
}

void launchManyKernels() {
  for (int i = 0; i < 100000; ++i) add<<<1, 32>>>(x, 32, 1);
  for (int i = 0; i < 100000; ++i) add<<<2, 32>>>(x, 64 + i, 1);
}

void launchWaitingKernel(bool waitsForKernel) {
  volatile int* flag;
  checkCuda(cudaMallocHost((void**)&flag, 8));
  flag[0] = flag[1] = 0;
  // Load `raise_flag` now, because lazy loading would block until the running kernel finishes.
  cudaFuncAttributes attributes;
  checkCuda(cudaFuncGetAttributes(&attributes, raise_flag));
  const cudaStream_t waitStream = createStream(), signalStream = createStream();
  await<<<1, 1, 0, waitStream>>>(flag);
  if (waitsForKernel) raise_flag<<<1, 1, 0, signalStream>>>(flag);
  else flag[0] = 1;
  checkCuda(cudaDeviceSynchronize());
  printf("saw %d\n", flag[1]);
}

int main(int, char** argv) {
  const auto isScenario = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  // Both the parent and the child launch a kernel; the child exits without running exit handlers.
  const pid_t child = isScenario("child") ? fork() : -1;
  x = makeFloats(kElementCount);
  if (isScenario("launches")) launchThroughEachApi();
  if (isScenario("graph")) launchCapturedGraph();
  if (isScenario("updated_graph")) launchUpdatedGraph();
  if (isScenario("threads")) launchFromThreads();
  if (isScenario("many")) launchManyKernels();
  if (isScenario("waits_for_host") || isScenario("waits_for_kernel")) launchWaitingKernel(isScenario("waits_for_kernel"));
  if (isScenario("once") || isScenario("child") || isScenario("crash") || isScenario("interrupt") || isScenario("reset"))
    add<<<child == 0 ? 9 : 8, 128>>>(x, 1000, 2);
  if (isScenario("crash")) raise(SIGKILL);
  if (isScenario("interrupt")) kill(getppid(), SIGTERM), sleep(60);
  if (isScenario("fault")) twice<<<1, 32>>>(nullptr);
  if (isScenario("prints"))
    for (int i = 0; i < 3; ++i) greet<<<1, 1>>>(), twice<<<1, 32>>>(x);
  if (isScenario("reset")) checkCuda(cudaDeviceReset()), x = makeFloats(kElementCount), twice<<<4, 64>>>(x);
  checkCuda(cudaDeviceSynchronize());
  if (child == 0) _exit(0);
  if (child > 0) waitpid(child, nullptr, 0);
  runAndPrintSum("sum", x, kElementCount, [] {});
}
