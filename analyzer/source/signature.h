// Demangles kernel symbols, and recovers the names and kinds of kernel parameters, which a cubin
// does not record.
#pragma once

#include "analyzer/source/tokens.h"
#include "passes/ir/kernel.h"

namespace warplint::source {

/// Returns the declared name of `symbol`, with its parameter types if the symbol encodes them.
std::string demangleSymbol(const std::string& symbol);

/// Returns the qualified name of `symbol`, without template arguments, parameters or return type.
std::string getQualifiedName(const std::string& symbol);

/// Returns the name that `getQualifiedName` gives, without its namespaces.
std::string getBaseName(const std::string& symbol);

/// Returns the template arguments of `symbol`, such as "float, 32", or an empty string if it is not
/// a template instantiation.
std::string getTemplateArguments(const std::string& symbol);

/// Sets the parameter kinds of `kernel` from its mangled name, and the parameter names from the
/// nearest declaration at or above `line` in `source`. Declarations with a different parameter
/// count are ignored.
void annotateParameters(ir::Kernel& kernel, const Tokens& source, uint32_t line);

}  // namespace warplint::source
