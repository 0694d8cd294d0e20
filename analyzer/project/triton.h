// Reads launch settings from Triton's cache, which stores each kernel as NAME.cubin and NAME.ptx,
// with metadata in NAME.json.
#pragma once

#include "analyzer/source/arguments.h"

namespace warplint::project {

/// Returns the block shape, cluster shape and dynamic shared memory size from the metadata of
/// `file`, or nullopt if it has no Triton metadata.
std::optional<source::LaunchHint> readTritonLaunch(const std::string& file);

}  // namespace warplint::project
