// Detects code that was not analyzed, so that it is not mistaken for code without findings.
#pragma once

#include "analyzer/driver/loader.h"

namespace warplint::check {

/// Returns a message if too few of the memory accesses of `kernel` execute with its inferred
/// arguments: fewer than half of the source lines that have one or, without line information, none
/// at all. Otherwise returns nullopt.
std::optional<std::string> getLowCoverageReason(const driver::AnalyzedKernel& kernel);

/// Whether `kernel` traps and has no global or shared memory access that another launch could
/// reach. Such a kernel is a stub on this architecture.
bool isTrapStub(const driver::AnalyzedKernel& kernel);

/// Reports the kernels defined in `file` whose base names are not in `compiledNames`, or that
/// `file` has no kernel. The message goes to `errors` if every kernel in `file` is an
/// uninstantiated template, and to `notes` otherwise.
void reportMissingKernels(const std::string& file, const toolchain::Overlay& unsavedFiles,
                          const std::set<std::string>& compiledNames, bool hasKernels,
                          std::vector<std::string>& notes, std::vector<std::string>& errors);

}  // namespace warplint::check
