#include "analyzer/source/signature.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>

namespace warplint::source {

using ir::Parameter;

namespace {

using llvm::StringRef;
using TokenTexts = std::vector<StringRef>;

/// Splits the parameter list that starts at the first of `tokens`, an opening parenthesis. Each
/// result holds the tokens of one parameter, without its default value and the contents of nested
/// brackets. Opening brackets are kept, so that an array can be classified as a pointer.
std::vector<TokenTexts> splitParameters(TokenRange tokens) {
  std::vector<TokenTexts> declarations(1);
  int depth = 0;
  bool inDefaultValue = false;
  for (const StringRef token : llvm::map_range(tokens, std::mem_fn(&Token::text))) {
    if (StringRef(")>]}").contains(token) && --depth == 0) break;
    inDefaultValue =
        depth == 1 && token == "," ? false : inDefaultValue || (depth == 1 && token == "=");
    if (depth == 1 && token == ",")
      declarations.emplace_back();
    else if (depth == 1 && !inDefaultValue)
      declarations.back().push_back(token);
    if (StringRef("(<[{").contains(token)) ++depth;
  }
  return declarations;
}

Parameter::Kind classifyParameter(const TokenTexts& declaration) {
  const auto containsAny = [&](std::initializer_list<StringRef> keywords) {
    return llvm::any_of(declaration,
                        [&](StringRef token) { return llvm::is_contained(keywords, token); });
  };
  if (containsAny({"(", "&"})) return Parameter::Kind::Unspecified;
  if (containsAny({"*", "["})) return Parameter::Kind::Pointer;
  if (containsAny({"float", "double"})) return Parameter::Kind::Float;
  if (containsAny({"bool", "char", "short", "int", "long", "unsigned", "size_t", "ptrdiff_t",
                   "int32_t", "uint32_t", "int64_t", "uint64_t"}))
    return Parameter::Kind::Integer;
  return Parameter::Kind::Unspecified;
}

/// Returns the last identifier of `declaration`, or an empty string if the parameter is unnamed.
std::string getParameterName(TokenTexts declaration) {
  llvm::erase_if(declaration, [](StringRef token) {
    return !Token{token}.isIdentifier() || token == "const" || token.starts_with("__");
  });
  return declaration.size() < 2 ||
                 classifyParameter({declaration.back()}) != Parameter::Kind::Unspecified
             ? ""
             : declaration.back().str();
}

/// Copies `text`, which the demangler allocated with malloc, and frees it.
std::string takeMallocString(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text == nullptr ? "" : text;
}

/// Removes the file name prefix that nvcc adds to the symbol of a static kernel in relocatable
/// device code.
std::string stripFilePrefix(const std::string& symbol) {
  StringRef remaining = symbol;
  size_t length = 0;
  return remaining.consume_front("__nv_static_") && !remaining.consumeInteger(10, length) &&
                 length + 2 < remaining.size()
             ? remaining.drop_front(length + 2).str()
             : symbol;
}

}  // namespace

std::string demangleSymbol(const std::string& symbol) {
  return llvm::demangle(stripFilePrefix(symbol));
}

std::string getQualifiedName(const std::string& symbol) {
  std::string mangledName = stripFilePrefix(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangledName.c_str()) || !demangler.isFunction()) return mangledName;
  const std::string scope =
      takeMallocString(demangler.getFunctionDeclContextName(nullptr, nullptr));
  return (scope.empty() ? "" : scope + "::") +
         takeMallocString(demangler.getFunctionBaseName(nullptr, nullptr));
}

std::string getBaseName(const std::string& symbol) {
  const std::string name = getQualifiedName(symbol);
  return name.substr(name.find_last_of(':') + 1);
}

std::string getTemplateArguments(const std::string& symbol) {
  const std::string mangledName = stripFilePrefix(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangledName.c_str()) || !demangler.isFunction()) return "";
  const std::string name = takeMallocString(demangler.getFunctionName(nullptr, nullptr));
  StringRef arguments = name;
  return arguments.consume_front(getQualifiedName(symbol) + "<") ? arguments.drop_back().str() : "";
}

void annotateParameters(ir::Kernel& kernel, const Tokens& source, uint32_t line) {
  const auto applyParameterList = [&](TokenRange parameterList, bool hasNames) {
    const std::vector<TokenTexts> declarations = splitParameters(parameterList);
    if (declarations.size() != kernel.parameters.size()) return false;
    for (auto [parameter, declaration] : llvm::zip(kernel.parameters, declarations)) {
      if (parameter.kind == Parameter::Kind::Unspecified)
        parameter.kind = classifyParameter(declaration);
      if (hasNames) parameter.name = getParameterName(declaration);
    }
    return true;
  };
  const std::string mangledName = stripFilePrefix(kernel.name);
  if (llvm::ItaniumPartialDemangler demangler;
      !demangler.partialDemangle(mangledName.c_str()) && demangler.isFunction())
    applyParameterList(
        Tokens(takeMallocString(demangler.getFunctionParameters(nullptr, nullptr))).code, false);
  const std::string name = getBaseName(kernel.name);
  for (size_t i = source.code.size(); i-- > 1;)
    if (source.code[i - 1].line <= line && source[i] == "(" && source[i - 1] == name &&
        applyParameterList(TokenRange(source.code).drop_front(i), true))
      return;
}

}  // namespace warplint::source
