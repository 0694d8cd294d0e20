#include "passes/arch/gpu.h"

#include <llvm/ADT/StringExtras.h>

#include "passes/ir/error.h"

namespace warplint::arch {
namespace {

std::string normalizeName(llvm::StringRef name) {
  std::string result = name.lower();
  std::erase_if(result, [](char c) { return !llvm::isAlnum(c); });
  return result;
}

}  // namespace

std::span<const Gpu> getGpus() {
  // The values come from the data sheets. Data center GPUs are the SXM variants.
  // clang-format off
  static const std::array kGpus{
      //               sm  SMs  GHz    GB/s  L2
      Gpu{"T4",        75,  40, 1.59,   320,   4},
      Gpu{"A100",      80, 108, 1.41,  2039,  40},
      Gpu{"A10",       86,  72, 1.695,  600,   6},
      Gpu{"RTX 3090",  86,  82, 1.695,  936,   6},
      Gpu{"AGX Orin",  87,  16, 1.3,    205,   4},
      Gpu{"L4",        89,  58, 2.04,   300,  48},
      Gpu{"L40S",      89, 142, 2.52,   864,  96},
      Gpu{"RTX 4090",  89, 128, 2.52,  1008,  72},
      Gpu{"H100",      90, 132, 1.98,  3352,  50},
      Gpu{"H200",      90, 132, 1.98,  4814,  60, true},
      Gpu{"B200",     100, 148, 1.965, 7672, 126},
      Gpu{"B300",     103, 148, 2.03,  7672, 126},
      Gpu{"AGX Thor", 110,  20, 1.57,   273,  32},
      Gpu{"RTX 5090", 120, 170, 2.41,  1792,  96},
      Gpu{"GB10",     121,  48, 2.42,   273,  24}};
  // clang-format on
  return kGpus;
}

const Gpu& findGpu(std::string_view name) {
  for (const Gpu& gpu : getGpus())
    if (normalizeName(gpu.name) == normalizeName(name)) return gpu;
  throw ir::Error("unknown GPU '" + std::string(name) + "': supported GPUs are " +
                  llvm::join(llvm::map_range(getGpus(), std::mem_fn(&Gpu::name)), ", "));
}

}  // namespace warplint::arch
