#include "tests/support/paths.h"

namespace warplint::test {

std::string getProjectPath(const std::string& relativePath) {
  return WARPLINT_SOURCE_DIR "/" + relativePath;
}

std::string getBuildPath(const std::string& relativePath) {
  return WARPLINT_BUILD_DIR "/" + relativePath;
}

}  // namespace warplint::test
