#include "passes/launch/inference.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <functional>
#include <map>
#include <set>

#include "passes/arch/architecture.h"
#include "passes/arch/occupancy.h"
#include "passes/interpreter/environment.h"
#include "passes/ir/error.h"
#include "passes/profile/counting_listener.h"

namespace warplint::launch {

using flow::Program;
using ir::Dim3;
using ir::Kernel;
using ir::Launch;
using ir::SpecialRegister;

namespace {

using Origin = ir::ArgumentByte::Origin;

constexpr uint64_t kTrialBudget = 200'000;
/// The default dimension of a matrix, and the default length of a vector.
constexpr uint32_t kMatrixDimension = 1024;
constexpr uint32_t kVectorLength = 1 << 20;
/// The default dimension of a tensor, for a kernel in which the product of three or four matrix
/// dimensions would overflow.
constexpr uint32_t kTensorDimension = 32;

/// The score for covering all instructions. It is small, because an odd shape covers more code
/// merely by running the remainder loops.
constexpr double kCoverageWeight = 0.15;
/// Earlier candidates are more common, so a later one replaces the best only if its score is higher
/// by this margin.
constexpr double kMinScoreImprovement = 0.05;
/// An alternative launch is accepted if its score is at most this far below that of the selected
/// launch.
constexpr double kScoreTolerance = 0.1;

constexpr size_t kMaxAlternatives = 3;
/// An alternative value for float parameters. A step size or a tolerance of 1 immediately ends a
/// loop that runs for many iterations with this value.
constexpr double kSmallFloat = 1e-4;
/// The odd-sized alternative divides the grid by this factor, so that a grid-stride loop runs more
/// iterations.
constexpr uint32_t kGridShrinkFactor = 8;
constexpr uint32_t kSmallPartitionCount = 16;

/// A parameter, or a field of one, that has no value and on which counts depend.
struct UnboundParameter {
  uint32_t offset = 0;
  uint32_t size = 0;
  bool isFloatingPoint = false;

  [[nodiscard]] bool isSize() const { return !isFloatingPoint && size >= 4; }
};

std::vector<UnboundParameter> findUnboundParameters(const Program& program,
                                                    const PartialLaunch& partialLaunch) {
  const Kernel& kernel = *program.kernel;
  std::map<uint32_t, std::pair<uint32_t, unsigned>> fields;
  for (const auto [input, usage] : llvm::zip(program.inputs, program.inputUsage))
    if (input.bank == 0 && input.word >= kernel.parameterBase)
      fields[input.word - kernel.parameterBase] = {input.bytes, usage};
  const std::vector<uint32_t> pointerOffsets = interpreter::findPointerOffsets(program);
  std::vector<UnboundParameter> unboundParameters;
  for (const auto& [offset, field] : fields) {
    const auto [bytes, usage] = field;
    const ir::Parameter* parameter = kernel.findParameter(offset);
    if ((usage & flow::kLive) == 0 || parameter == nullptr ||
        offset + bytes > partialLaunch.arguments.size() ||
        llvm::is_contained(pointerOffsets, offset & ~7U))
      continue;
    const auto highField = fields.find(offset | 4);
    const bool hasHighWord =
        highField != fields.end() && (flow::isHighWord(highField->second.second) ||
                                      (highField->second.second & flow::kAsDouble) != 0);
    const bool is64Bit = bytes == 4 && (offset | 7) < parameter->offset + parameter->size &&
                         (hasHighWord || (parameter->size == 8 && parameter->offset % 8 == 0));
    const UnboundParameter unbound{
        is64Bit ? offset & ~7U : offset, is64Bit ? 8 : bytes,
        parameter->kind == ir::Parameter::Kind::Float ||
            ((usage & flow::kAsFloat) != 0 && parameter->kind != ir::Parameter::Kind::Integer)};
    if (partialLaunch.arguments[offset].origin == Origin::Missing &&
        (unboundParameters.empty() || unboundParameters.back().offset != unbound.offset))
      unboundParameters.push_back(unbound);
  }
  return unboundParameters;
}

/// Returns how many axes (1 to 3) of `threadIdx` or `blockIdx` the kernel uses. `xRegister` is the
/// x component of that index.
unsigned countUsedAxes(const Kernel& kernel, SpecialRegister xRegister) {
  unsigned axisCount = 1;
  for (const ir::Instruction& instruction : kernel.instructions)
    for (const ir::Operation& operation : instruction.operations)
      if (const unsigned axis = operation.mode.detail - static_cast<unsigned>(xRegister);
          operation.op == ir::Op::SpecialRegister && axis < 3)
        axisCount = std::max(axisCount, axis + 1);
  return axisCount;
}

/// Returns true if the kernel uses shared memory without declaring any statically, or reads the
/// dynamic shared-memory size. For any other kernel that size defaults to zero, as in CUDA.
bool mayUseDynamicShared(const Program& program) {
  const Kernel& kernel = *program.kernel;
  const arch::Architecture& architecture = *kernel.architecture;
  return llvm::is_contained(program.inputs, flow::Input{0, architecture.constants.dynamicShared}) ||
         (arch::getStaticSharedBytes(kernel) == 0 &&
          llvm::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
            return (instruction.access && instruction.access->space == ir::MemorySpace::Shared) ||
                   llvm::any_of(instruction.operations, [](const ir::Operation& operation) {
                     return operation.op == ir::Op::SpecialRegister &&
                            operation.mode.detail ==
                                static_cast<uint8_t>(SpecialRegister::RankInCluster);
                   });
          }));
}

std::vector<Dim3> getCandidateBlockShapes(const Kernel& kernel) {
  if (kernel.resources.requiredBlock) return {*kernel.resources.requiredBlock};
  const unsigned axisCount = countUsedAxes(kernel, SpecialRegister::ThreadX);
  std::vector<Dim3> blocks{{256, 1, 1},  {128, 1, 1}, {512, 1, 1},
                           {1024, 1, 1}, {64, 1, 1},  {32, 1, 1}};
  if (axisCount == 2)
    blocks = {{32, 8, 1}, {16, 16, 1}, {32, 4, 1}, {32, 32, 1}, {64, 4, 1}, {8, 8, 1}, {32, 1, 1}};
  if (axisCount == 3) blocks = {{32, 4, 2}, {8, 8, 4}, {8, 8, 8}, {4, 4, 2}};
  const auto maxThreads = kernel.resources.maxThreads;
  if (!maxThreads) return blocks;
  // `__launch_bounds__` almost always gives the exact block size of the launch.
  if (axisCount > 1 &&
      llvm::any_of(blocks, [&](const Dim3& block) { return ir::getVolume(block) == *maxThreads; }))
    std::erase_if(blocks, [&](const Dim3& block) { return ir::getVolume(block) != *maxThreads; });
  else
    blocks = {axisCount > 1 && *maxThreads % 32 == 0 ? Dim3{32, *maxThreads / 32, 1}
                                                     : Dim3{*maxThreads, 1, 1}};
  return blocks;
}

/// Returns every block shape that consists of whole warps and has power-of-two dimensions, with the
/// largest x first for each thread count.
std::vector<Dim3> getPowerOfTwoBlockShapes(const Kernel& kernel) {
  const unsigned axisCount = countUsedAxes(kernel, SpecialRegister::ThreadX);
  std::vector<Dim3> blocks;
  for (const uint32_t threadCount : {256U, 128U, 512U, 1024U, 64U, 32U})
    for (uint32_t x = threadCount; x > 0; x /= 2)
      for (uint32_t y = threadCount / x; y > 0; y /= 2)
        if (const Dim3 block{x, y, threadCount / x / y};
            (axisCount > 1 || y == 1) && (axisCount > 2 || block[2] == 1))
          blocks.push_back(block);
  return blocks;
}

class LaunchInferrer {
 public:
  LaunchInferrer(const flow::KernelContext& context, const PartialLaunch& partialLaunch)
      : context_(context),
        kernel_(context.getKernel()),
        partialLaunch_(partialLaunch),
        unboundParameters_(findUnboundParameters(context.getProgram(), partialLaunch)),
        gridAxisCount_(countUsedAxes(kernel_, SpecialRegister::BlockX)) {}

  Launch selectBestLaunch() {
    std::vector<std::pair<uint32_t, Launch>> candidates;
    std::optional<std::string> rejectionReason;
    for (const Dim3& block : partialLaunch_.block ? std::vector{*partialLaunch_.block}
                                                  : getCandidateBlockShapes(kernel_))
      for (const uint32_t size : getCandidateSizes(block)) {
        Launch candidate = makeLaunch(block, size);
        if (auto violation = arch::validateLaunch(kernel_, candidate))
          rejectionReason = std::move(violation);
        else
          candidates.emplace_back(size, std::move(candidate));
      }
    if (candidates.empty())
      throw ir::Error("impossible launch of " + kernel_.name + ": " + rejectionReason.value_or(""));
    Launch* bestCandidate = &candidates.front().second;
    if (candidates.size() == 1 && !bestCandidate->sharedInferred && unboundParameters_.empty())
      return *bestCandidate;
    const double maxScore = kCoverageWeight + (arch::getStaticSharedBytes(kernel_) > 0 ? 1 : 0);
    TrialResult bestResult{-std::numeric_limits<double>::infinity()};
    std::set<uint32_t> oversizedValues;
    uint32_t bestSize = 0;
    for (auto& [size, candidate] : candidates) {
      if (bestResult.score + kMinScoreImprovement >= maxScore) break;
      if (oversizedValues.contains(size)) continue;
      const TrialResult trialResult = runTrial(candidate);
      if (trialResult.exceedsBudget &&
          llvm::any_of(unboundParameters_, std::mem_fn(&UnboundParameter::isSize)))
        oversizedValues.insert(size);
      if (trialResult.score <= bestResult.score + kMinScoreImprovement) continue;
      bestResult = trialResult;
      bestCandidate = &candidate;
      bestSize = size;
    }
    if (bestResult.traps) return avoidAssertionFailure(*bestCandidate, bestSize);
    if (bestResult.exceedsBudget && !oversizedValues.empty())
      return shrinkToTerminate(*bestCandidate);
    return bestResult.overflowsShared ? shrinkToFitSharedMemory(*bestCandidate) : *bestCandidate;
  }

  std::vector<Launch> findAlternatives(Launch selectedLaunch) {
    std::vector<Launch> alternatives;
    const TrialResult baseline = runTrial(selectedLaunch);
    const double baselineScore = baseline.score;
    const auto addIfPlausible = [&](Launch candidate) {
      if (!arch::validateLaunch(kernel_, candidate) &&
          runTrial(candidate).score > baselineScore - kScoreTolerance)
        alternatives.push_back(std::move(candidate));
    };
    const auto firstSizeParameter = llvm::find_if(
        unboundParameters_, [](const UnboundParameter& unbound) { return unbound.isSize(); });
    uint32_t size = firstSizeParameter == unboundParameters_.end()
                        ? getCandidateSizes(selectedLaunch.block).front()
                        : 0;
    for (uint32_t i = 0; firstSizeParameter != unboundParameters_.end() && i < 4; ++i)
      size |= uint32_t{selectedLaunch.arguments[firstSizeParameter->offset + i].value} << (8 * i);
    if (firstSizeParameter != unboundParameters_.end()) {
      Launch oddSized = makeLaunch(selectedLaunch.block, size / 4 * 3 + 1);
      if (Dim3& grid = oddSized.grid; oddSized.gridInferred)
        grid[0] = static_cast<uint32_t>(llvm::alignTo(
            std::max(grid[0] / kGridShrinkFactor, std::min(grid[0], 4U)), oddSized.cluster[0]));
      addIfPlausible(std::move(oddSized));
    }
    // The quotient of two equal sizes is 1, which can leave a loop with one iteration. A partition
    // count, such as the number of attention heads, tends to be the last parameter.
    if (llvm::count_if(unboundParameters_, std::mem_fn(&UnboundParameter::isSize)) > 1 &&
        unboundParameters_.back().isSize())
      if (Launch partitioned =
              overrideArgument(makeLaunch(selectedLaunch.block, size),
                               unboundParameters_.size() - 1, kSmallPartitionCount);
          runTrial(partitioned).instructionsPerWarp > 2 * baseline.instructionsPerWarp)
        alternatives.push_back(std::move(partitioned));
    if (llvm::any_of(unboundParameters_, [](const UnboundParameter& unbound) {
          return unbound.isFloatingPoint && unbound.size >= 4;
        }))
      addIfPlausible(makeLaunch(selectedLaunch.block, size, kSmallFloat));
    if (selectedLaunch.blockInferred)
      for (const Dim3& block : getCandidateBlockShapes(kernel_))
        if (block != selectedLaunch.block && alternatives.size() < kMaxAlternatives)
          addIfPlausible(makeLaunch(block, size));
    return alternatives;
  }

  [[nodiscard]] Launch makeMinimalLaunch(const Dim3& block) const {
    Launch result = makeLaunch(block, 1);
    runTrial(result);
    return result;
  }

 private:
  /// Reduces one size parameter of `original` so that the kernel stays within its shared memory.
  /// Returns `original` if no reduction achieves that.
  [[nodiscard]] Launch shrinkToFitSharedMemory(const Launch& original) const {
    constexpr size_t kMaxParametersToTry = 8;
    for (const uint32_t size : {kMatrixDimension / 8, kTensorDimension})
      for (size_t i = 0; i < std::min(unboundParameters_.size(), kMaxParametersToTry); ++i)
        if (unboundParameters_[i].isSize())
          if (Launch smaller = overrideArgument(original, i, size);
              !runTrial(smaller).overflowsShared)
            return smaller;
    return original;
  }

  [[nodiscard]] Launch overrideArgument(Launch inferred, size_t unboundIndex,
                                        uint32_t value) const {
    ir::setArgument(inferred.arguments, unboundParameters_[unboundIndex].offset,
                    unboundParameters_[unboundIndex].size, value, Origin::Inferred);
    inferred.inferredArguments[unboundIndex].value = std::to_string(value);
    return inferred;
  }

  /// A kernel that traps with every common launch may assert a different block shape, or that an
  /// integer parameter has one of a few values. Such parameters tend to come last. Returns the
  /// first variant that runs cleanly, or else `original`.
  [[nodiscard]] Launch avoidAssertionFailure(const Launch& original, uint32_t size) const {
    constexpr size_t kMaxChoices = 16;
    std::vector<Launch> candidates;
    for (size_t i = unboundParameters_.size(); i-- > 0 && candidates.size() < kMaxChoices;)
      if (unboundParameters_[i].isSize()) candidates.push_back(overrideArgument(original, i, 1));
    if (original.blockInferred)
      for (const Dim3& block : getPowerOfTwoBlockShapes(kernel_))
        candidates.push_back(makeLaunch(block, size));
    for (Launch& candidate : candidates) {
      if (arch::validateLaunch(kernel_, candidate)) continue;
      if (const TrialResult trialResult = runTrial(candidate);
          !trialResult.traps && !trialResult.overflowsShared && !trialResult.exceedsBudget)
        return candidate;
    }
    return original;
  }

  /// Reduces all size parameters until a warp terminates within the trial budget. Returns
  /// `original` if none does.
  [[nodiscard]] Launch shrinkToTerminate(const Launch& original) const {
    for (const uint32_t size : {kMatrixDimension / 8, kTensorDimension, kTensorDimension / 4, 1U})
      if (Launch smaller = makeLaunch(original.block, size); !runTrial(smaller).exceedsBudget)
        return smaller;
    return original;
  }

  /// Returns the candidate values for the unbound integer parameters.
  [[nodiscard]] std::vector<uint32_t> getCandidateSizes(const Dim3& block) const {
    const auto sizeParameterCount = llvm::count_if(
        unboundParameters_, [](const UnboundParameter& unbound) { return unbound.isSize(); });
    const bool isOneDimensional = gridAxisCount_ == 1 && block[1] == 1;
    if (sizeParameterCount == 0) return {isOneDimensional ? kVectorLength : kMatrixDimension};
    uint64_t coveredExtent = isOneDimensional ? kVectorLength : kMatrixDimension;
    if (partialLaunch_.grid) {
      coveredExtent = ir::getVolume(*partialLaunch_.grid) * ir::getVolume(block);
      if (!isOneDimensional)
        coveredExtent = std::max(uint64_t{(*partialLaunch_.grid)[0]} * block[0],
                                 uint64_t{(*partialLaunch_.grid)[1]} * block[1]);
    }
    const auto fittedSize = static_cast<uint32_t>(std::min<uint64_t>(coveredExtent, 1U << 30));
    std::vector<uint32_t> values{kMatrixDimension};
    if (fittedSize != kMatrixDimension)
      values.insert(sizeParameterCount == 1 ? values.begin() : values.end(), fittedSize);
    if (sizeParameterCount >= 3) values.push_back(kTensorDimension);
    return values;
  }

  [[nodiscard]] Launch makeLaunch(const Dim3& block, uint32_t size, double floatValue = 1) const {
    Launch launch;
    launch.block = block;
    launch.blockInferred = !partialLaunch_.block && !kernel_.resources.requiredBlock;
    launch.cluster =
        partialLaunch_.cluster.value_or(kernel_.resources.requiredCluster.value_or(Dim3{1, 1, 1}));
    launch.gridInferred = !partialLaunch_.grid;
    const bool isOneDimensional = gridAxisCount_ == 1 && block[1] == 1;
    const uint32_t coveredExtent =
        isOneDimensional && size <= kTensorDimension ? size * size * size : size;
    for (unsigned axis = 0; axis < 3; ++axis) {
      // One-dimensional blocks in a multidimensional grid usually process one tile each.
      const uint32_t elementsPerBlock =
          gridAxisCount_ > 1 && block[1] == 1 ? 128
          : gridAxisCount_ == 1 ? static_cast<uint32_t>(block[1] > 1 ? block[1] : block[0])
                                : block[axis];
      const uint64_t blockCount =
          axis >= gridAxisCount_ ? 1
          : axis == 2            ? 4
                                 : llvm::divideCeil(coveredExtent, std::max(elementsPerBlock, 1U));
      launch.grid[axis] = partialLaunch_.grid
                              ? (*partialLaunch_.grid)[axis]
                              : static_cast<uint32_t>(
                                    llvm::alignTo(blockCount, std::max(launch.cluster[axis], 1U)));
    }
    launch.dynamicSharedBytes = partialLaunch_.dynamicShared.value_or(0);
    launch.sharedInferred =
        !partialLaunch_.dynamicShared && mayUseDynamicShared(context_.getProgram());
    launch.arguments = partialLaunch_.arguments;
    for (const UnboundParameter& unbound : unboundParameters_) {
      const uint64_t bits = unbound.size == 8
                                ? std::bit_cast<uint64_t>(floatValue)
                                : std::bit_cast<uint32_t>(static_cast<float>(floatValue));
      const uint64_t integer = unbound.isSize() ? size : 1;
      const bool useFloatValue = unbound.isFloatingPoint && unbound.size >= 4;
      ir::setArgument(launch.arguments, unbound.offset, unbound.size,
                      useFloatValue ? bits : integer, Origin::Inferred);
      launch.inferredArguments.push_back({unbound.offset, !useFloatValue ? std::to_string(integer)
                                                          : floatValue == 1
                                                              ? "1.0"
                                                              : std::to_string(floatValue)});
    }
    return launch;
  }

  struct TrialResult {
    double score = 0;
    /// True if the kernel accesses shared memory beyond its allocation.
    bool overflowsShared = false;
    /// True if a single warp exceeds `kTrialBudget`, or a count overflows 64 bits.
    bool exceedsBudget = false;
    bool traps = false;
    /// The mean number of instructions executed per warp.
    double instructionsPerWarp = 0;
  };

  /// Scores `launch`. If its dynamic shared-memory size is inferred, sets that size from the
  /// observed footprint.
  TrialResult runTrial(Launch& launch) const {
    const profile::LaunchCounts trial =
        profile::countLaunch(context_, launch, {.stepBudget = kTrialBudget});
    const arch::SmLimits& limits = kernel_.architecture->limits;
    const arch::Occupancy occupancy = arch::computeOccupancy(kernel_, launch);
    const uint32_t sharedBase = kernel_.architecture->getSharedBase();
    const uint32_t staticEnd = sharedBase + occupancy.sharedStatic;
    const uint32_t excessBytes = trial.sharedFootprint - std::min(trial.sharedFootprint, staticEnd);
    double score = 0;
    if (launch.sharedInferred &&
        occupancy.sharedStatic + occupancy.sharedReserved + excessBytes <= limits.sharedBytes)
      launch.dynamicSharedBytes = excessBytes;
    else if (excessBytes > launch.dynamicSharedBytes)
      score -= 2;
    else if (occupancy.sharedStatic > 0 && trial.sharedFootprint > sharedBase)
      score += static_cast<double>(trial.sharedFootprint - sharedBase) /
               (occupancy.sharedStatic + launch.dynamicSharedBytes);
    if (trial.status.isAborted()) score -= 4;
    // A size that was intended for the grid gives an implausible trip count when it bounds a loop.
    if (llvm::any_of(trial.instructions, [&](const profile::Counts& counts) {
          return counts.executed.value / kMatrixDimension >
                 trial.instructions.front().executed.value;
        }))
      score -= 0.2;
    const auto coveredCount = llvm::count_if(trial.instructions, [](const profile::Counts& counts) {
      return counts.executed.value > 0;
    });
    double executedCount = 0;
    for (const profile::Counts& counts : trial.instructions)
      executedCount += static_cast<double>(counts.executed.value);
    return {score + kCoverageWeight * static_cast<double>(coveredCount) /
                        static_cast<double>(trial.instructions.size()),
            excessBytes > launch.dynamicSharedBytes,
            trial.status.outcome > interpreter::RunOutcome::Trapped,
            trial.status.outcome == interpreter::RunOutcome::Trapped,
            executedCount / static_cast<double>(
                                std::max<uint64_t>(trial.instructions.front().executed.value, 1))};
  }

  const flow::KernelContext& context_;
  const Kernel& kernel_;
  const PartialLaunch& partialLaunch_;
  std::vector<UnboundParameter> unboundParameters_;
  unsigned gridAxisCount_;
};

}  // namespace

Launch inferLaunch(const flow::KernelContext& context, const PartialLaunch& partialLaunch) {
  return LaunchInferrer(context, partialLaunch).selectBestLaunch();
}

Launch inferMinimalLaunch(const flow::KernelContext& context, const PartialLaunch& partialLaunch,
                          const Launch& selectedLaunch) {
  return LaunchInferrer(context, partialLaunch).makeMinimalLaunch(selectedLaunch.block);
}

std::vector<Launch> inferAlternativeLaunches(const flow::KernelContext& context,
                                             const PartialLaunch& partialLaunch,
                                             const Launch& selectedLaunch) {
  return LaunchInferrer(context, partialLaunch).findAlternatives(selectedLaunch);
}

}  // namespace warplint::launch
