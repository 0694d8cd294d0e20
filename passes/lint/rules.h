// Declares the `Rule` object of each rule. A rule has one source file that defines that object, one
// line in rules.def, and one page in docs/rules.
#pragma once

#include "passes/lint/context.h"

namespace warplint::lint {

#define WARPLINT_RULE(object) extern const Rule object;
#include "passes/lint/rules.def"
#undef WARPLINT_RULE

}  // namespace warplint::lint
