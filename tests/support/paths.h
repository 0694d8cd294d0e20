// Absolute paths into the checkout and the build tree. Only paths.cpp is compiled with them, so
// ccache can share the other objects between checkouts.
#pragma once

#include <string>

namespace warplint::test {

std::string getProjectPath(const std::string& relativePath);
std::string getBuildPath(const std::string& relativePath);

inline std::string getProgramPath() { return getBuildPath("bin/warplint"); }
/// The cache of nvcc and nvdisasm results that all tests share.
inline std::string getTestCachePath() { return getBuildPath("tests/cache"); }

}  // namespace warplint::test
