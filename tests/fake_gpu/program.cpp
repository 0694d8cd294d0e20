// A CUDA driver API program for the collector tests. Usage: fake_program CUBIN [STEP...]. It loads
// CUBIN and then runs each STEP; see runStep().
#include <cuda.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

void launchKernel(const char* name, unsigned blockCount, int elementCount,
                  CUstream stream = nullptr, unsigned sharedBytes = 0) {
  CUfunction function = nullptr;
  cuModuleGetFunction(&function, nullptr, name);
  uint64_t buffer = 0x7f00'0000'0000;
  std::vector<void*> arguments{&buffer, &buffer, &elementCount};
  cuLaunchKernel(function, blockCount, 1, 1, 256, 1, 1, sharedBytes, stream, arguments.data(),
                 nullptr);
}

void launchGraph(int launchCount) {
  uint64_t buffer = 0x7f00'0000'0000;
  int elementCount = 1000;
  std::vector<void*> arguments{&buffer, &buffer, &elementCount};
  CUDA_KERNEL_NODE_PARAMS kernel{nullptr,          8,       1,       1,      256, 1, 1, 0,
                                 arguments.data(), nullptr, nullptr, nullptr};
  cuModuleGetFunction(&kernel.func, nullptr, "reduce_ill");
  CUgraph graph = nullptr;
  cuGraphCreate(&graph, 0);
  cuGraphAddKernelNode(nullptr, graph, nullptr, 0, &kernel);
  CUgraphExec executable = nullptr;
  cuGraphInstantiateWithFlags(&executable, graph, 0);
  cuGraphDestroy(graph);
  for (int i = 0; i < launchCount; ++i) cuGraphLaunch(executable, nullptr);
}

void runStep(const std::string& step) {
  // During a capture, the fake driver treats every non-default stream as capturing.
  auto* const capturedStream = CU_STREAM_PER_THREAD;
  if (step == "ill") launchKernel("reduce_ill", 8, 1000);
  if (step == "well") launchKernel("reduce_well", 8, 1000);
  if (step == "await") launchKernel("await", 1, 0);
  if (step == "release") launchKernel("release", 1, 0);
  if (step == "rejected") launchKernel("reduce_ill", 8, 1000, nullptr, 1 << 20);
  if (step == "captured") launchKernel("reduce_well", 8, 1000, capturedStream);
  if (step == "begin") cuStreamBeginCapture(capturedStream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  if (step == "end") cuStreamEndCapture(capturedStream, nullptr);
  if (step == "graph") launchGraph(3);
  if (step == "contextless" && cuCtxSetCurrent(nullptr) == CUDA_SUCCESS)
    launchKernel("reduce_ill", 8, 1000, CU_STREAM_PER_THREAD);
  if (step == "hangup") kill(getppid(), SIGHUP);
  if (step == "many")
    for (int i = 0; i < 100'000; ++i) launchKernel("reduce_ill", 8, 1000);
  if (step == "varied")
    for (int i = 0; i < 100'000; ++i)
      launchKernel("reduce_well", 1 + static_cast<unsigned>(i / 100), i);
  if (step == "threads") {
    std::vector<std::jthread> workers(4);
    for (unsigned threadIndex = 0; threadIndex < workers.size(); ++threadIndex)
      workers[threadIndex] = std::jthread([threadIndex] {
        for (int i = 0; i < 500; ++i) launchKernel("reduce_ill", 1 + threadIndex, 1000);
      });
  }
  if (step == "say") std::puts("the program's output");
  if (step == "crash") std::raise(SIGKILL);
  if (step == "interrupt" && kill(getppid(), SIGTERM) == 0) sleep(60);
}

}  // namespace

int main(int argc, char** argv) {
  CUmodule module = nullptr;
  if (cuInit(0) != CUDA_SUCCESS || cuModuleLoad(&module, argv[1]) != CUDA_SUCCESS) return 3;
  for (int i = 2; i < argc; ++i) runStep(argv[i]);
  return 0;
}
