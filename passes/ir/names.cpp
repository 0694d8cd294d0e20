// Formatting of registers, enumerators and launch shapes.
#include <array>

#include <llvm/ADT/StringExtras.h>

#include "passes/ir/kernel.h"

namespace warplint::ir {

std::string getName(Operand reg) {
  constexpr std::array kPrefixes{"R", "P", "UR", "UP", "t", "#"};
  return kPrefixes.at(static_cast<size_t>(reg.file)) + std::to_string(reg.index);
}

std::string_view getName(Pipe pipe) {
  constexpr std::array<std::string_view, kPipeCount> kNames{
      "fma", "alu", "fp64",    "tensor", "xu",    "lsu", "tex",
      "adu", "cbu", "uniform", "ldcu",   "redux", "tma", "scheduler"};
  return kNames.at(static_cast<size_t>(pipe));
}

std::string_view getName(Category category) {
  constexpr std::array<std::string_view, kCategoryCount> kNames{"fp16",
                                                                "fp32",
                                                                "fp64",
                                                                "transcendental",
                                                                "matrix",
                                                                "integer-add",
                                                                "integer-multiply",
                                                                "logic",
                                                                "shift",
                                                                "compare",
                                                                "select",
                                                                "move",
                                                                "conversion",
                                                                "load",
                                                                "store",
                                                                "atomic",
                                                                "texture",
                                                                "collective",
                                                                "control",
                                                                "synchronisation",
                                                                "other"};
  return kNames.at(static_cast<size_t>(category));
}

std::string_view getName(MemorySpace space) {
  constexpr std::array kNames{"global", "shared", "local", "generic", "constant", "texture"};
  return kNames.at(static_cast<size_t>(space));
}

std::string_view getName(AccessKind kind) {
  constexpr std::array kNames{"load",   "store",     "atomic",          "atomic",       "atomic",
                              "atomic", "reduction", "matrix-load",     "matrix-store", "copy",
                              "copy",   "bulk-copy", "matrix-operands", "barrier",      "prefetch"};
  return kNames.at(static_cast<size_t>(kind));
}

std::string formatShape(const Dim3& shape) {
  const size_t axisCount = shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1;
  return llvm::join(llvm::map_range(llvm::ArrayRef(shape).take_front(axisCount),
                                    [](uint32_t extent) { return std::to_string(extent); }),
                    "x");
}

}  // namespace warplint::ir
