// Generates the man page and the shell completion script from the CLI11 command-line definition.
#pragma once

#include <CLI/CLI.hpp>

namespace warplint::cli {

std::string generateManPage(const CLI::App& app);
std::string generateBashCompletion(const CLI::App& app);

}  // namespace warplint::cli
