#include "analyzer/source/call_sites.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "analyzer/source/constant_folding.h"
#include "analyzer/source/signature.h"

namespace warplint::source {
namespace {

bool isTripleToken(const Tokens& tokens, size_t index, llvm::StringRef symbol) {
  return tokens[index] == symbol && tokens[index + 1] == symbol && tokens[index + 2] == symbol;
}

/// Returns the index of the `<` that opens the template argument list ending at `closeIndex`.
std::optional<uint32_t> findOpeningAngle(const Tokens& tokens, uint32_t closeIndex) {
  const uint32_t parentIndex = tokens.code[closeIndex].parentIndex;
  int depth = 0;
  for (uint32_t i = closeIndex, startIndex = tokens.findStatementStart(closeIndex); i > startIndex;
       --i) {
    if (tokens.code[i].parentIndex != parentIndex) continue;
    depth += tokens[i] == ">" ? 1 : tokens[i] == "<" ? -1 : 0;
    if (depth == 0) return i;
  }
  return std::nullopt;
}

void setConstantArgument(const ir::Parameter& parameter, const Constant& value,
                         launch::PartialLaunch& launch) {
  if (std::holds_alternative<ir::Dim3>(value)) return;
  const auto* integer = std::get_if<int64_t>(&value);
  uint64_t bits = 0;
  if (parameter.kind == ir::Parameter::Kind::Float && (parameter.size == 4 || parameter.size == 8))
    bits = parameter.size == 8
               ? std::bit_cast<uint64_t>(convertToDouble(value))
               : std::bit_cast<uint32_t>(static_cast<float>(convertToDouble(value)));
  else if (parameter.kind == ir::Parameter::Kind::Integer && parameter.size <= 8 &&
           integer != nullptr)
    bits = static_cast<uint64_t>(*integer);
  else
    return;
  ir::setArgument(launch.arguments, parameter.offset, parameter.size, bits,
                  ir::ArgumentByte::Origin::Specified);
}

}  // namespace

CallSites::CallSites(std::vector<std::shared_ptr<const Source>> sources,
                     std::vector<std::string> definitions)
    : sources_(std::move(sources)), definitions_(std::move(definitions)) {
  for (const auto& source : sources_)
    if (source->text && source->text->find("<<<") != std::string::npos) collectSites(*source);
  if (sites_.empty()) return;
  std::vector<const Tokens*> files;
  llvm::transform(sources_, std::back_inserter(files),
                  [](const auto& source) { return &source->getTokens(); });
  evaluator_.emplace(std::move(files), definitions_);
}

void CallSites::collectSites(const Source& source) {
  const Tokens& tokens = source.getTokens();
  const TokenRange code = tokens.code;
  for (uint32_t openIndex = 1; openIndex < code.size(); ++openIndex) {
    if (!isTripleToken(tokens, openIndex, "<")) continue;
    uint32_t closeIndex = openIndex + 3;
    while (closeIndex < code.size() && tokens[closeIndex] != ";" &&
           !(isTripleToken(tokens, closeIndex, ">") && tokens[closeIndex + 3] == "("))
      ++closeIndex;
    if (tokens[closeIndex] != ">") continue;
    CallSite site{&source,
                  openIndex - 1,
                  {},
                  splitList(code.slice(openIndex + 3, closeIndex - openIndex - 3)),
                  splitList(tokens.getBracketContents(closeIndex + 3))};
    if (const auto angleIndex =
            tokens[openIndex - 1] == ">" ? findOpeningAngle(tokens, openIndex - 1) : std::nullopt) {
      site.nameIndex = *angleIndex - 1;
      site.templateArguments =
          splitList(code.slice(*angleIndex + 1, openIndex - *angleIndex - 2), /*matchAngles=*/true);
    }
    if (site.configuration.size() >= 2) sites_.emplace(tokens[site.nameIndex], std::move(site));
  }
}

bool CallSites::matchInstantiation(const CallSite& site,
                                   const std::vector<TokenRange>& instantiation,
                                   Scope& scope) const {
  for (const auto [siteArgument, kernelArgument] :
       llvm::zip(site.templateArguments, instantiation)) {
    const auto value = evaluator_.value().evaluateExpression(kernelArgument, scope);
    const auto siteValue = evaluator_.value().evaluateExpression(siteArgument, scope);
    if (value && siteValue && value != siteValue) return false;
    if (value && !siteValue && siteArgument.size() == 1)
      scope.bindings[siteArgument.front().text] = *value;
    if (getTypeSize(siteArgument) && getTypeSize(kernelArgument) &&
        getTypeSize(siteArgument) != getTypeSize(kernelArgument))
      return false;
  }
  return true;
}

std::vector<ResolvedLaunch> CallSites::getLaunches(const ir::Kernel& kernel) const {
  if (!evaluator_) return {};
  const std::string arguments = getTemplateArguments(kernel.name);
  const Tokens instantiation(arguments);
  std::vector<ResolvedLaunch> launches;
  for (const auto& [name, site] : llvm::make_range(sites_.equal_range(getBaseName(kernel.name)))) {
    Scope scope{&site.source->getTokens(), site.nameIndex};
    if (site.arguments.size() > kernel.parameters.size() ||
        !matchInstantiation(site, splitList(instantiation.code, /*matchAngles=*/true), scope))
      continue;
    const auto evaluateInScope = [&](TokenRange expression) {
      return evaluator_->evaluateExpression(expression, scope);
    };
    launch::PartialLaunch launch{convertToShape(evaluateInScope(site.configuration[0])),
                                 convertToShape(evaluateInScope(site.configuration[1])),
                                 std::nullopt, std::nullopt,
                                 std::vector<ir::ArgumentByte>(kernel.getParameterBytes())};
    const auto sharedSize = site.configuration.size() > 2 ? evaluateInScope(site.configuration[2])
                                                          : Constant(int64_t{0});
    if (const auto* bytes = sharedSize ? std::get_if<int64_t>(&*sharedSize) : nullptr;
        bytes != nullptr && llvm::isUInt<31>(static_cast<uint64_t>(*bytes)))
      launch.dynamicShared = static_cast<uint32_t>(*bytes);
    for (const auto [parameter, argument] : llvm::zip(kernel.parameters, site.arguments))
      if (const auto value = parameter.kind == ir::Parameter::Kind::Pointer
                                 ? std::nullopt
                                 : evaluateInScope(argument))
        setConstantArgument(parameter, *value, launch);
    launches.push_back(
        {std::move(launch),
         site.source->path + ":" + std::to_string(scope.file->code[site.nameIndex].line)});
  }
  return launches;
}

}  // namespace warplint::source
