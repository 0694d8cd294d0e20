// Disassembles SASS instruction words with nvdisasm in raw binary mode, once per distinct word.
#pragma once

#include "analyzer/support/cache.h"
#include "analyzer/support/parallel.h"
#include "passes/sass/lift.h"

namespace warplint::toolchain {

/// Returns one word per distinct `Word::key()`, sorted by key. The bits outside the key are
/// preserved, because nvdisasm rejects some combinations of them.
std::vector<sass::InstructionWord> deduplicateWords(std::vector<sass::InstructionWord> words);

/// Disassembles `words`, which must have distinct keys. A large input is split among up to
/// `jobCount` concurrent nvdisasm processes. Throws an `Error` if nvdisasm is missing or rejects a
/// word.
sass::Disassembly disassembleWords(const std::vector<sass::InstructionWord>& words,
                                   const std::string& target, const support::Cache& cache,
                                   unsigned jobCount = 1,
                                   const support::ProgressCallback& progress = {});

}  // namespace warplint::toolchain
