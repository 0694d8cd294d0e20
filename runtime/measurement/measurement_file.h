// Serializes a measurement, including its cubins, as one JSON file. docs/validate.md describes the
// format.
#pragma once

#include <llvm/Support/JSON.h>

#include "runtime/measurement/measurement.h"

namespace warplint::measurement {

void writeMeasurement(const Measurement& measurement, llvm::raw_ostream& out);

/// Throws an `Error` with the cause and the JSON path if `bytes` is not a valid measurement.
Measurement readMeasurement(llvm::StringRef bytes);

}  // namespace warplint::measurement
