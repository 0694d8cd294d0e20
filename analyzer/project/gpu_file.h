// Reads and writes the GPU description file, which `calibrate` produces and --gpu accepts.
// docs/time.md describes the format.
#pragma once

#include "passes/arch/gpu.h"
#include "runtime/measurement/json_util.h"

namespace warplint::project {

/// Returns the built-in GPU named `nameOrPath`, or, if it ends in ".json", loads that file relative
/// to `directory`. Throws an `Error` on failure.
arch::Gpu loadGpu(const std::string& nameOrPath, const std::string& directory = "");
arch::Gpu parseGpu(llvm::StringRef bytes, const std::string& path);

/// Reads the fields that the GPU file has in common with the microbenchmark output: name,
/// architecture, SM count, clock rate, DRAM bandwidth and L2 size.
arch::Gpu readDataSheet(const measurement::JsonNode& root);

/// Returns the JSON text of the GPU file for `gpu`.
std::string serializeGpu(const arch::Gpu& gpu);

/// Returns the timing model constant called `name`. Throws an `Error` that refers to `node` if
/// there is none.
arch::GpuConstant findGpuConstant(llvm::StringRef name, const measurement::JsonNode& node);

}  // namespace warplint::project
