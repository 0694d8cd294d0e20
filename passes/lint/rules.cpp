#include "passes/lint/rules.h"

namespace warplint::lint {

std::span<const Rule> getAllRules() {
  static const std::array kRules{
#define WARPLINT_RULE(object) object,
#include "passes/lint/rules.def"
#undef WARPLINT_RULE
  };
  return kRules;
}

}  // namespace warplint::lint
