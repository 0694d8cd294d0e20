#include "analyzer/measure/calibrate.h"

#include "analyzer/driver/loader.h"
#include "analyzer/project/gpu_file.h"
#include "analyzer/toolchain/external_tools.h"
#include "passes/ir/error.h"

namespace warplint::measure {

using measurement::JsonNode;

namespace {

/// Every microbenchmark kernel takes a pointer, the trip count and a zero.
launch::PartialLaunch makeLaunch(const JsonNode& experiment, const JsonNode& size,
                                 const ir::Kernel& kernel) {
  launch::PartialLaunch launch{ir::Dim3{size["grid"].getCount(), 1, 1},
                               ir::Dim3{experiment["block"].getCount(), 1, 1}, std::nullopt,
                               experiment["shared"].getCount(),
                               std::vector<ir::ArgumentByte>(kernel.getParameterBytes())};
  for (const std::string& setting :
       {"1=" + std::to_string(size["trips"].getCount()), std::string("2=0")})
    source::applyArgument(source::parseArgument(setting), kernel, launch.arguments);
  return launch;
}

}  // namespace

Microbenchmarks::Microbenchmarks(const std::string& programPath, llvm::StringRef programOutput,
                                 const driver::WorkOptions& options) {
  const std::string description = "the microbenchmarks' output";
  const llvm::json::Value parsed = measurement::parseJsonFile(programOutput, description);
  const JsonNode root(parsed, description);
  gpu = project::readDataSheet(root);
  driver::AnalysisRequest request;
  static_cast<driver::WorkOptions&>(request) = options;
  for (const driver::PendingKernel& pending :
       driver::loadInput(
           {programPath, std::make_shared<project::Config>(), {}, root["arch"].getString()},
           request, project::makeKernelFilter(std::nullopt))
           .kernels)
    kernels_[pending.symbol] = pending.liftKernel().getKernel();
  root["experiments"].forEachItem([&](const JsonNode& experiment) {
    const ir::Kernel& kernel = kernels_.at(experiment["kernel"].getString());
    const JsonNode shortRun = experiment["shorter"];
    const JsonNode longRun = experiment["longer"];
    experiments.push_back(
        {project::findGpuConstant(experiment["constant"].getString(), experiment),
         &kernel,
         {makeLaunch(experiment, shortRun, kernel), makeLaunch(experiment, longRun, kernel)},
         experiment["l2"].getString() == "warm",
         longRun["nanoseconds"].getDouble() - shortRun["nanoseconds"].getDouble()});
  });
}

Calibration calibrateGpu(const Microbenchmarks& microbenchmarks,
                         const support::ProgressCallback& progress) {
  Calibration result{microbenchmarks.gpu, {}};
  result.gpu.calibrated = true;
  const auto solveExperiment = [&](size_t i) {
    const timing::Microbenchmark& experiment = microbenchmarks.experiments[i];
    if (const auto value = timing::fitConstant(experiment, result.gpu))
      result.gpu.constants.*experiment.constant = *value;
    else
      result.unsolvedConstants.emplace_back(
          std::ranges::find(arch::kGpuConstants, experiment.constant, [](const auto& entry) {
            return entry.second;
          })->first);
  };
  // Solve sequentially, because each experiment depends on the constants solved before it.
  for (const std::string& error : support::runParallel(microbenchmarks.experiments.size(), 1,
                                                       solveExperiment, progress, "solving"))
    if (!error.empty()) throw ir::Error(error);
  return result;
}

Calibration calibrateGpu(const driver::WorkOptions& options) {
  const support::TemporaryDirectory temporaryDirectory;
  // Build from a temporary copy: nvcc passes paths through a shell, and the installation prefix may
  // contain any character.
  const std::string kernelDirectory = toolchain::getInstallPrefix() + "/share/warplint/kernels/";
  const std::string source = temporaryDirectory / "calibration/microbenchmarks.cu";
  std::ignore = llvm::sys::fs::create_directory(temporaryDirectory / "calibration");
  for (const char* file : {"host.h", "calibration/microbenchmarks.cu"})
    support::writeFile(temporaryDirectory / file, support::readFile(kernelDirectory + file));
  const std::string program = temporaryDirectory / "microbenchmarks";
  if (const toolchain::ProcessResult buildResult = toolchain::runProgram(
          {toolchain::findNvcc(), "-arch=native", source, "-o", program}, temporaryDirectory);
      buildResult.exitCode != 0)
    throw ir::Error("nvcc could not build the microbenchmarks:\n" + buildResult.errors);
  const toolchain::ProcessResult runResult = toolchain::runProgram({program}, temporaryDirectory);
  if (runResult.exitCode != 0)
    throw ir::Error("the microbenchmarks need a GPU with 1 GiB free, and could not run: " +
                    llvm::StringRef(runResult.errors).trim().str() +
                    ". 'warplint doctor' may report the cause");
  return calibrateGpu(Microbenchmarks(program, runResult.output, options), options.progress);
}

}  // namespace warplint::measure
