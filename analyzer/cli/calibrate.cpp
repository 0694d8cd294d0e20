#include "analyzer/measure/calibrate.h"

#include "analyzer/cli/command.h"
#include "analyzer/project/gpu_file.h"
#include "analyzer/support/files.h"
#include "passes/ir/error.h"

namespace warplint::cli {

CommandHandler defineCalibrateCommand(CLI::App& command) {
  const auto path = std::make_shared<std::string>("-");
  command.footer(
      "The GPU must be idle. Pass the output file to --gpu; its name must end in .json.");
  command.add_option("-o,--output", *path, "Write the GPU description to a file")
      ->type_name("FILE");
  return [path](const std::vector<std::string>& trailingArguments) {
    if (!trailingArguments.empty()) throw ir::Error("calibrate takes no arguments after --");
    support::checkWritable(*path);
    driver::WorkOptions options;
    options.progress = makeProgressBar();
    const measure::Calibration result = measure::calibrateGpu(options);
    support::writeFile(*path, project::serializeGpu(result.gpu));
    for (const std::string& name : result.unsolvedConstants)
      printMessage("note",
                   name + " keeps the H200 default: no value reproduces its microbenchmark's time");
    return kExitSuccess;
  };
}

}  // namespace warplint::cli
