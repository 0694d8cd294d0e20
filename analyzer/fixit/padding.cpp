// Fixes shared-memory bank conflicts by padding the innermost dimension of an array, which moves
// the elements of a column into different banks. Padding preserves the program's semantics only if
// no code depends on the row length, that is, if no address into the array escapes.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/fixit/trial.h"
#include "analyzer/source/constant_folding.h"
#include "analyzer/source/declarations.h"
#include "passes/lint/shared_banks.h"

namespace warplint::fixit {

using memory::MemoryCounter;
using source::Token;
using source::Tokens;

namespace {

using llvm::StringRef;

constexpr size_t kMaxCompilations = 6;
/// A padding is accepted if it leaves less than this share of the line's bank conflicts.
constexpr double kMaxRemainingConflictShare = 0.6;
/// The search stops once a padding leaves at most this share of the line's bank conflicts.
constexpr double kResolvedConflictShare = 0.05;

struct SharedArray {
  std::string file;
  const Tokens* tokens;
  source::Declaration declaration;
  /// Token index of the opening bracket of each dimension.
  std::vector<uint32_t> dimensionBrackets;

  [[nodiscard]] StringRef getName() const { return (*tokens)[declaration.nameIndex]; }
};

/// Returns the token index of the opening bracket of each subscript that follows the token at
/// `nameIndex`.
std::vector<uint32_t> findSubscripts(const Tokens& tokens, uint32_t nameIndex) {
  std::vector<uint32_t> openBrackets;
  for (uint32_t index = nameIndex + 1;
       tokens[index] == "[" && tokens.code[index].matchIndex != Token::kNone;
       index = tokens.code[index].matchIndex + 1)
    openBrackets.push_back(index);
  return openBrackets;
}

/// Returns the multidimensional, non-extern `__shared__` arrays that are named on the lines of the
/// finding's inlining stack.
std::vector<SharedArray> findSharedArrays(FixTrial& trial) {
  std::vector<SharedArray> arrays;
  for (const diagnostics::SourceLocation& frame : trial.diagnostic.frames) {
    const Tokens* tokens = trial.getTokens(frame.file);
    if (tokens == nullptr) continue;
    for (const Token& token : tokens->getLineTokens(frame.line)) {
      const auto declaration =
          token.isIdentifier()
              ? source::findDeclaration(*tokens, token.text, tokens->getIndex(token))
              : std::nullopt;
      if (!declaration || !declaration->hasSpecifier(*tokens, "__shared__") ||
          declaration->hasSpecifier(*tokens, "extern"))
        continue;
      SharedArray array{frame.file, tokens, *declaration,
                        findSubscripts(*tokens, declaration->nameIndex)};
      if (array.dimensionBrackets.size() >= 2 &&
          llvm::none_of(arrays, [&](const SharedArray& other) {
            return other.getName().data() == array.getName().data();
          }))
        arrays.push_back(std::move(array));
    }
  }
  return arrays;
}

/// Whether the use at `nameIndex` of an array with `rank` dimensions only reads or writes one
/// element, so that its address cannot escape.
bool isNonEscapingUse(const Tokens& tokens, uint32_t nameIndex, size_t rank) {
  const std::vector<uint32_t> subscripts = findSubscripts(tokens, nameIndex);
  if (subscripts.size() != rank || tokens[nameIndex - 1] == "&") return false;
  const StringRef previousToken = tokens[nameIndex - 1];
  uint32_t nextIndex = tokens.code[subscripts.back()].matchIndex + 1;
  while (tokens[nextIndex] == ".") nextIndex += 2;
  if (tokens[nextIndex] == "(") return false;
  // A cast, a macro, a function or a variable may take the element by reference.
  for (uint32_t i = tokens.findStatementStart(nameIndex); i + 2 < nameIndex; ++i)
    if ((tokens[i] == "&" || tokens[i] == "&&") && (tokens[i + 1] == ")" || tokens[i + 2] == "="))
      return false;
  if (!llvm::is_contained({"(", ",", "{"}, previousToken) ||
      !llvm::is_contained({")", ",", "}"}, tokens[nextIndex]))
    return true;
  const StringRef callee = tokens[tokens.code[nameIndex].parentIndex - 1];
  return callee.starts_with("__shfl") || callee.starts_with("make_") ||
         callee.starts_with("__half2") || callee.starts_with("__float2") ||
         llvm::is_contained(
             {"fmaf", "fma", "__fmaf_rn", "fmaxf", "fminf", "max", "min", "fabsf", "abs", "sqrtf",
              "expf", "__expf", "logf", "float", "int", "if", "printf"},
             callee);
}

bool hasOnlyNonEscapingUses(const SharedArray& array) {
  const Tokens& tokens = *array.tokens;
  // An array declared outside a function may be used in other files.
  const uint32_t scope = tokens.code[array.declaration.nameIndex].parentIndex;
  if (scope == Token::kNone || tokens[tokens.findStatementStart(scope)] == "namespace")
    return false;
  for (const std::vector<Token>& directive : tokens.directives)
    if (llvm::any_of(directive, [&](const Token& token) { return token.text == array.getName(); }))
      return false;
  for (uint32_t i = array.declaration.nameIndex + 1;
       i < std::min<size_t>(array.declaration.scopeEndIndex, tokens.code.size()); ++i)
    if (tokens[i] == array.getName() && tokens[i - 1] != "." && tokens[i - 1] != "->" &&
        !isNonEscapingUse(tokens, i, array.dimensionBrackets.size()))
      return false;
  return true;
}

StringRef getTokenRangeText(const Token& first, const Token& last) {
  return {first.text.begin(), static_cast<size_t>(last.text.end() - first.text.begin())};
}

/// Returns the edit that adds `paddingElements` to the innermost dimension of `array`, or nullopt
/// if its size expression is empty or spans lines. Sets `declarator` to the padded declarator, such
/// as "tile[32][33]".
std::optional<diagnostics::TextEdit> makePaddingEdit(const FixTrial& trial,
                                                     const SharedArray& array,
                                                     int64_t paddingElements,
                                                     std::string& declarator) {
  const source::TokenRange sizeTokens =
      array.tokens->getBracketContents(array.dimensionBrackets.back());
  if (sizeTokens.empty() || sizeTokens.front().line != sizeTokens.back().line) return std::nullopt;
  const StringRef text = getTokenRangeText(sizeTokens.front(), sizeTokens.back());
  const bool needsParentheses = llvm::any_of(sizeTokens, [](const Token& token) {
    return token.text == "?" || (source::getPrecedence(token.text) != 0 &&
                                 source::getPrecedence(token.text) < source::getPrecedence("+"));
  });
  int64_t literal = 0;
  const std::string paddedSize =
      !text.getAsInteger(10, literal) && text.front() != '0'
          ? std::to_string(literal + paddingElements)
          : (needsParentheses ? "(" + text + ")" : llvm::Twine(text)).str() + " + " +
                std::to_string(paddingElements);
  declarator = getTokenRangeText(array.tokens->code[array.declaration.nameIndex],
                                 array.tokens->code[array.dimensionBrackets.back()])
                   .str() +
               paddedSize + "]";
  return trial.makeEdit(array.file, sizeTokens.front(), text, paddedSize);
}

/// Returns the paddings to try, in elements: the width of one access (at least 4 B), of two
/// accesses, and of the widest possible access (16 B).
std::vector<int64_t> getPaddingCandidates(const SharedArray& array, unsigned accessBytes) {
  std::optional<int64_t> elementBytes;
  for (uint32_t i = array.declaration.startIndex; i < array.declaration.nameIndex && !elementBytes;
       ++i)
    elementBytes = source::getTypeSize(array.tokens->code[i]);
  if (!elementBytes) return {1, 2, 4, 8};
  const int64_t minPadding = std::max<int64_t>(std::max(accessBytes, 4U) / *elementBytes, 1);
  std::vector<int64_t> paddings{minPadding, 2 * minPadding};
  if (16 / *elementBytes > 2 * minPadding) paddings.push_back(16 / *elementBytes);
  return paddings;
}

double computeWavefrontsPerRequest(const KernelVariant& variant,
                                   const diagnostics::SourceLocation& location) {
  const lint::InstructionList instructions = variant.findInstructions(location);
  return variant.sumCounter(instructions, MemoryCounter::HardwareWavefronts) /
         std::max(variant.sumCounter(instructions, MemoryCounter::SharedRequests), 1.0);
}

TrialResult tryPadding(FixTrial& trial) {
  const std::vector<SharedArray> arrays = findSharedArrays(trial);
  if (arrays.empty()) return {};
  std::vector<llvm::ArrayRef<SharedArray>> arraySets(arrays.begin(), arrays.end());
  if (arrays.size() > 1) arraySets.emplace_back(arrays);
  const KernelVariant& original = trial.getOriginal();
  const diagnostics::SourceLocation& location = trial.diagnostic.location;
  const double conflicts =
      original.sumCounter(original.findInstructions(location), MemoryCounter::BankConflicts);
  const lint::SharedMemoryUsage originalUse =
      lint::computeSharedMemoryUsage(original.kernel.getKernel(), original.kernel.profile);
  TrialResult best{
      {"padding " + arrays.front().getName().str() + " does not remove the conflicts"}};
  double minConflicts = kMaxRemainingConflictShare * conflicts;
  size_t compilationCount = 0;
  for (const int64_t paddingElements :
       getPaddingCandidates(arrays.front(), original.kernel.getKernel()
                                                .instructions[trial.record.instructions.front()]
                                                .access.value()
                                                .bytes))
    for (const llvm::ArrayRef<SharedArray> arraySet : arraySets) {
      if (minConflicts <= kResolvedConflictShare * conflicts ||
          ++compilationCount > kMaxCompilations)
        return best;
      diagnostics::Fix fix{llvm::all_of(arraySet, hasOnlyNonEscapingUses)
                               ? diagnostics::Fix::Kind::Safe
                               : diagnostics::Fix::Kind::Unchecked,
                           {}};
      std::vector<std::string> declarators;
      for (const SharedArray& array : arraySet)
        if (const auto edit =
                makePaddingEdit(trial, array, paddingElements, declarators.emplace_back()))
          fix.edits.push_back(*edit);
      const auto padded =
          fix.edits.size() == arraySet.size() ? trial.compileVariant(fix.edits) : std::nullopt;
      if (!padded ||
          padded->sumCounter(padded->findInstructions(location), MemoryCounter::BankConflicts) >=
              minConflicts ||
          trial.isSlowerThanOriginal(*padded))
        continue;
      // Reject the padding if it misaligns a vector access, or changes the number of bytes
      // accessed, which indicates subscripts that run past the end of a row.
      const lint::SharedMemoryUsage paddedUse =
          lint::computeSharedMemoryUsage(padded->kernel.getKernel(), padded->kernel.profile);
      if (!paddedUse.isAligned || (originalUse.isDataIndependent && paddedUse.isDataIndependent &&
                                   paddedUse.byteCount != originalUse.byteCount))
        continue;
      minConflicts =
          padded->sumCounter(padded->findInstructions(location), MemoryCounter::BankConflicts);
      best = {{llvm::formatv("with {0}, {1} wavefronts become {2}; {3}{4}",
                             llvm::join(declarators, " and "),
                             lint::formatRounded(computeWavefrontsPerRequest(original, location)),
                             lint::formatRounded(computeWavefrontsPerRequest(*padded, location)),
                             trial.formatOccupancyChange(*padded),
                             fix.kind == diagnostics::Fix::Kind::Safe
                                 ? ""
                                 : ". First review the code that uses its address")},
              std::move(fix)};
    }
  return best;
}

}  // namespace

TrialResult fixBankConflict(FixTrial& trial) {
  TrialResult result = tryPadding(trial);
  const driver::AnalyzedKernel& kernel = trial.getOriginal().kernel;
  if (result.fix) return result;
  if (const auto swizzle = lint::findSwizzle(kernel.profile, trial.record.instructions))
    result.trialResults.push_back(
        llvm::formatv("with element i ({0} B each) stored at i ^ ((i >> {1}) & {2}) by every "
                      "access, {3} wavefronts become {4}",
                      swizzle->elementBytes, swizzle->shift, swizzle->mask,
                      lint::formatRounded(swizzle->originalWavefronts),
                      lint::formatRounded(swizzle->swizzledWavefronts)));
  return result;
}

}  // namespace warplint::fixit
