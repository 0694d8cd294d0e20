// Filters the compiler flags of an untrusted project, such as a directory that the user has only
// opened in an editor.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace warplint::toolchain {

/// Returns the `inputFlags` that are known not to run a program or write a file, including through
/// the shell that nvcc invokes. The others are added to `rejectedFlags`.
std::vector<std::string> filterAllowedFlags(const std::vector<std::string>& inputFlags,
                                            std::set<std::string>& rejectedFlags);

}  // namespace warplint::toolchain
