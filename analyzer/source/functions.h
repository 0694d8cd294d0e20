// Finds the function definitions of a file heuristically, from tokens alone.
#pragma once

#include <string>

#include "analyzer/source/tokens.h"

namespace warplint::source {

struct FunctionRange {
  std::string name;
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;
};

/// Returns the functions defined in `tokens` in source order, excluding nested functions.
std::vector<FunctionRange> findFunctions(const Tokens& tokens);

}  // namespace warplint::source
