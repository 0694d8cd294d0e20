#include "analyzer/cli/describe.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/support/name_suggestions.h"

namespace warplint::cli {
namespace {

std::string escapeRoff(llvm::StringRef text) {
  return "\\&" + llvm::join(llvm::split(text, '-'), "\\-");
}

std::vector<std::string> getFlagNames(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

/// Returns the option's allowed values, separated by spaces. CLI11 embeds them in the type name, as
/// in "TEXT:{sass,ptx}".
std::string getChoices(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  return llvm::join(llvm::split(llvm::StringRef(type).split('{').second.split('}').first, ','),
                    " ");
}

}  // namespace

std::string generateManPage(const CLI::App& app) {
  std::string page = ".TH WARPLINT 1 \"\" \"warplint " WARPLINT_VERSION
                     "\"\n.SH NAME\nwarplint \\- " +
                     app.get_description() + "\n.SH SYNOPSIS\n.B warplint\n.I COMMAND\n" +
                     escapeRoff("[OPTION...] [INPUT...] [-- ARG...]") + "\n.SH COMMANDS\n";
  for (const CLI::App* command : app.get_subcommands({})) {
    page += ".SS " + command->get_name() + "\n" +
            escapeRoff(command->get_description() + ". " + command->get_footer()) + "\n";
    for (const CLI::Option* option : command->get_options())
      if (option != command->get_help_ptr())
        page += ".TP\n.B " +
                escapeRoff(llvm::join(getFlagNames(*option), ", ") + " " +
                           (option->get_expected_max() == 0 ? "" : option->get_type_name())) +
                "\n" + escapeRoff(option->get_description()) + "\n";
  }
  return page +
         ".SH EXIT STATUS\n0 on success; 1 for a warning, a regression or a refuted exact "
         "prediction; 2 if the command failed.\n"
         ".SH SEE ALSO\nThe manual, in share/doc/warplint under the installation prefix.\n";
}

std::string generateBashCompletion(const CLI::App& app) {
  std::string cases;
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    const std::string& name = commands.emplace_back(command->get_name());
    std::vector<std::string> allFlags;
    for (const CLI::Option* option : command->get_options())
      for (const std::string& flag : getFlagNames(*option)) {
        allFlags.push_back(flag);
        if (const std::string choices = getChoices(*option); !choices.empty())
          cases +=
              llvm::join_items("", "    '", name, " ", flag, " '*) words='", choices, "' ;;\n");
      }
    cases += llvm::join_items("", "    '", name, " '*' -'*) words='", llvm::join(allFlags, " "),
                              "' ;;\n");
  }
  return "_warplint() {\n  local words=\n  case \"${COMP_WORDS[1]} $3 $2\" in\n" + cases +
         "    'explain '*) words='" + llvm::join(support::getRuleNames(), " ") +
         "' ;;\n  esac\n  ((COMP_CWORD == 1)) && words='" + llvm::join(commands, " ") +
         "'\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\ncomplete -o default "
         "-F _warplint warplint\n";
}

}  // namespace warplint::cli
