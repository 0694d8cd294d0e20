// A recursive-descent parser for PTX. Names are resolved during parsing, because braces open a
// scope for both registers and labels.
#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "passes/ir/graph.h"
#include "passes/ptx/module.h"
#include "passes/ptx/scanner.h"

namespace warplint::ptx {

using ir::kNone;

namespace {

using Kind = Argument::Kind;
using llvm::StringRef;

constexpr size_t kMaxStatements = 1 << 20;
constexpr unsigned kMaxNestingDepth = 256;
constexpr uint64_t kMaxVariableBytes = 1 << 30;

std::optional<StateSpace> parseStateSpace(StringRef token) {
  constexpr std::array<StringRef, 6> kNames{".reg",   ".param",  ".global",
                                            ".const", ".shared", ".local"};
  const auto* found = llvm::find(kNames, token.split("::").first);
  return found == kNames.end() ? std::nullopt
                               : std::optional(static_cast<StateSpace>(found - kNames.begin()));
}

class Parser {
 public:
  explicit Parser(StringRef text) : scanner_(text) {
    scopes_.emplace_back();
    if (scanner_.peekToken() != ".version")
      scanner_.throwSyntaxError("the file must start with .version");
    module.target = parseTarget(text);
    while (!scanner_.peekToken().empty()) parseTopLevelItem();
  }

  Module module;

 private:
  struct Scope {
    uint32_t parent = kNone;
    unsigned depth = 0;
    llvm::StringMap<uint32_t> variables{};
    /// `%r<9>` declares the registers %r0 to %r8. Each gets its `Variable` on first use.
    llvm::StringMap<Variable> registerRanges{};
    llvm::StringMap<uint32_t> labels{};
    llvm::StringMap<std::vector<StringRef>> branchTables{};
  };

  /// A file index, a line and a column.
  using DebugLocation = std::array<uint32_t, 3>;

  void parseTopLevelItem() {
    const StringRef token = scanner_.peekToken();
    if (token == ".entry" || token == ".func")
      parseFunction();
    else if (parseStateSpace(token))
      parseDeclarations();
    else if (token == ".file")
      parseFileDirective();
    else if (token == ".address_size" && (scanner_.consumeToken(), scanner_.consumeNumber() != 64))
      scanner_.throwSyntaxError("only 64-bit addresses are supported");
    else if (llvm::is_contained({".version", ".target", ".loc", "@"}, token))
      scanner_.skipLine();
    else if (llvm::is_contained({".visible", ".extern", ".weak", ".common", ";"}, token))
      scanner_.consumeToken();
    else if (!token.starts_with("."))
      scanner_.throwSyntaxError("unexpected '" + token.take_front(40).str() + "'");
    else if (token != ".address_size")
      scanner_.skipStatement();
  }

  uint32_t getFileIndex(uint32_t fileNumber) {
    const auto [entry, inserted] = fileIndices_.emplace(fileNumber, fileIndices_.size());
    if (inserted) module.files.emplace_back();
    return entry->second;
  }

  /// Parses `.file 1 "directory" "name", timestamp, size`. After the file number, only one string
  /// is required.
  void parseFileDirective() {
    scanner_.consumeToken();
    ir::SourceFile& file = module.files[getFileIndex(scanner_.consumeNumber())];
    for (file = {}; scanner_.peekToken().starts_with("\"");) {
      const std::string part = unescapeString(scanner_.consumeToken().trim('"'));
      file.path = file.path.empty() || part.starts_with("/") ? part : file.path + "/" + part;
    }
    if (scanner_.acceptToken(",") && (scanner_.consumeToken(), scanner_.acceptToken(",")))
      file.size = scanner_.consumeNumber();
  }

  /// Parses `.loc 2 30 3, function_name f, inlined_at 1 12 5`. An earlier `.loc` for the
  /// `inlined_at` location supplies the rest of the inline stack.
  void parseLocDirective() {
    scanner_.consumeToken();
    const auto parseLocation = [&] {
      return DebugLocation{getFileIndex(scanner_.consumeNumber()), scanner_.consumeNumber(),
                           scanner_.consumeNumber()};
    };
    const uint32_t line = scanner_.getLine();
    const DebugLocation location = parseLocation();
    std::vector<ir::SourceLine> inlineStack{{location[0], location[1]}};
    while (scanner_.getLine() == line && !scanner_.peekToken().empty())
      if (scanner_.consumeToken() == "inlined_at") {
        const DebugLocation callSite = parseLocation();
        const auto callerStack =
            inlineStacks_.try_emplace(callSite, 1, ir::SourceLine{callSite[0], callSite[1]}).first;
        llvm::append_range(inlineStack,
                           llvm::ArrayRef(callerStack->second).take_front(kMaxNestingDepth));
      }
    inlineStacks_[location] = inlineStack;
    // Line 0 marks code without a source line. Machine code attributes it to the previous line, and
    // so does this parser.
    if (location[1] != 0) currentFrames_ = std::move(inlineStack);
  }

  /// Parses the state space, alignment and type that precede the names in a declaration.
  Variable parseAttributes() {
    Variable variable;
    uint32_t elementCount = 1;
    bool isPointer = false;
    std::optional<uint32_t> alignment;
    const auto space = parseStateSpace(scanner_.consumeToken());
    if (!space) scanner_.throwSyntaxError("expected .param or .reg");
    variable.space = *space;
    while (scanner_.isAtDirective()) {
      StringRef token = scanner_.consumeToken().drop_front();
      if (token == "align") {
        const uint32_t bytes = scanner_.consumeNumber();
        if (!isPointer) alignment = bytes;
      } else if (token == "attribute") {
        while (scanner_.consumeToken() != ")") continue;
      } else if (const unsigned bits = getTypeBits(token)) {
        variable.bytes = bits / 8;
        if (token == "f32" || token == "f64") variable.kind = ir::Parameter::Kind::Float;
      } else if (token.consume_front("v")) {
        token.getAsInteger(10, elementCount);
      }
      isPointer |= token == "ptr";
    }
    variable.bytes *= std::min(elementCount, 8U);
    variable.alignment = std::max(alignment.value_or(variable.bytes), 1U);
    if (isPointer) variable.kind = ir::Parameter::Kind::Pointer;
    return variable;
  }

  uint32_t declareVariable(Scope& scope, const Variable& variable) {
    module.variables.push_back(variable);
    return scope.variables[variable.name] = static_cast<uint32_t>(module.variables.size() - 1);
  }

  uint32_t parseDeclarator(Variable variable) {
    if (!scanner_.isAtName()) scanner_.throwSyntaxError("expected a name");
    variable.name = scanner_.consumeToken();
    if (scanner_.acceptToken("<")) {
      scanner_.consumeNumber();
      scanner_.expectToken(">");
      scopes_[currentScope_].registerRanges[variable.name] = variable;
      return kNone;
    }
    while (scanner_.acceptToken("[")) {
      uint64_t length = 0;
      if (scanner_.isAtNumber()) scanner_.consumeToken().getAsInteger(0, length);
      variable.bytes = static_cast<uint32_t>(
          std::min(std::min(length, kMaxVariableBytes) * variable.bytes, kMaxVariableBytes));
      scanner_.expectToken("]");
    }
    return declareVariable(scopes_[currentScope_], variable);
  }

  void parseDeclarations() {
    const Variable attributes = parseAttributes();
    do parseDeclarator(attributes);
    while (scanner_.acceptToken(","));
    // Skip the initializer, because the host may overwrite it.
    if (scanner_.acceptToken("="))
      while (scanner_.peekToken() != ";") scanner_.consumeToken();
    scanner_.expectToken(";");
  }

  std::vector<uint32_t> parseParameters() {
    std::vector<uint32_t> list;
    if (!scanner_.acceptToken("(") || scanner_.acceptToken(")")) return list;
    do list.push_back(parseDeclarator(parseAttributes()));
    while (scanner_.acceptToken(","));
    if (llvm::is_contained(list, kNone))
      scanner_.throwSyntaxError("a parameter cannot be a register range such as %r<4>");
    scanner_.expectToken(")");
    return list;
  }

  void parseLaunchBounds(ir::Resources& resources) {
    while (scanner_.isAtDirective()) {
      const StringRef token = scanner_.consumeToken();
      if (token == ".pragma") scanner_.skipStatement();
      ir::Dim3 shape{1, 1, 1};
      for (size_t axis = 0; axis < shape.size() && scanner_.isAtNumber();
           ++axis, scanner_.acceptToken(","))
        shape[axis] = scanner_.consumeNumber();
      if (token == ".maxntid") resources.maxThreads = static_cast<uint32_t>(ir::getVolume(shape));
      if (token == ".reqntid") resources.requiredBlock = shape;
      if (token == ".reqnctapercluster") resources.requiredCluster = shape;
    }
  }

  void openScope() {
    if (scopes_[currentScope_].depth == kMaxNestingDepth)
      scanner_.throwSyntaxError("braces exceed the nesting depth limit of 256");
    scopes_.push_back({currentScope_, scopes_[currentScope_].depth + 1});
    currentScope_ = static_cast<uint32_t>(scopes_.size() - 1);
  }

  void parseFunction() {
    Function function{.name = {}, .isKernel = scanner_.consumeToken() == ".entry"};
    openScope();
    if (scanner_.acceptToken(".attribute"))
      for (int depth = 0; (depth += scanner_.peekToken() == "("   ? 1
                                    : scanner_.peekToken() == ")" ? -1
                                                                  : 0,
                           scanner_.consumeToken(), depth > 0);)
        continue;
    function.results = parseParameters();
    function.name = scanner_.consumeToken();
    function.parameters = parseParameters();
    parseLaunchBounds(function.resources);
    if (scanner_.acceptToken("{")) {
      parseBody(function);
      module.definitionIndices[function.name] = static_cast<uint32_t>(module.functions.size());
    }
    module.functions.push_back(std::move(function));
    scopes_.resize(1);
    currentScope_ = 0;
  }

  void parseBody(Function& function) {
    std::vector<Statement>& body = function.body;
    std::vector<uint32_t> statementScopes;
    currentFrames_.clear();
    for (const uint32_t functionScope = currentScope_;
         currentScope_ != functionScope || scanner_.peekToken() != "}";) {
      Scanner lookahead = scanner_;
      const StringRef token = lookahead.consumeToken();
      if (scanner_.acceptToken("{")) {
        openScope();
      } else if (scanner_.acceptToken("}")) {
        currentScope_ = scopes_[currentScope_].parent;
      } else if (token == ".loc") {
        parseLocDirective();
      } else if (token == ".extern" || token == ";") {
        scanner_.consumeToken();
      } else if (parseStateSpace(token)) {
        parseDeclarations();
      } else if (scanner_.isAtDirective()) {
        scanner_.skipStatement();
      } else if (lookahead.acceptToken(":")) {
        scanner_ = lookahead;
        parseLabel(token, static_cast<uint32_t>(body.size()));
      } else {
        if (body.size() == kMaxStatements)
          scanner_.throwSyntaxError("a function exceeds the limit of 1048576 instructions");
        body.push_back(parseInstruction());
        statementScopes.push_back(currentScope_);
      }
    }
    for (auto [statement, scope] : llvm::zip(body, statementScopes))
      resolveTargets(statement, scope);
    const auto branchesToEnd = [&](const Statement& statement) {
      return llvm::is_contained(statement.targets, body.size());
    };
    if (body.empty() || body.back().guard ||
        !llvm::is_contained({"ret", "exit", "trap", "bra"}, body.back().opcode) ||
        llvm::any_of(body, branchesToEnd))
      body.push_back(
          {.text = "ret", .line = scanner_.getLine(), .opcode = "ret", .frames = currentFrames_});
    // Parameter loads may precede the first `.loc`. Attribute them to the outermost frame of the
    // first statement that has a location.
    const auto firstWithLocation =
        llvm::find_if(body, [](const Statement& statement) { return !statement.frames.empty(); });
    for (auto statement = body.begin();
         firstWithLocation != body.end() && statement != firstWithLocation; ++statement)
      statement->frames = {firstWithLocation->frames.back()};
    scanner_.consumeToken();
  }

  void parseLabel(StringRef name, uint32_t statementIndex) {
    scopes_[currentScope_].labels[name] = statementIndex;
    if (!scanner_.acceptToken(".branchtargets")) return;
    do scopes_[currentScope_].branchTables[name].push_back(scanner_.consumeToken());
    while (scanner_.acceptToken(","));
  }

  template <class T>
  const T& lookUpName(llvm::StringMap<T> Scope::* names, StringRef name, uint32_t scope) const {
    for (; scope != kNone; scope = scopes_[scope].parent)
      if (const auto found = (scopes_[scope].*names).find(name);
          found != (scopes_[scope].*names).end())
        return found->second;
    scanner_.throwSyntaxError("the function that ends here has no label '" +
                              name.take_front(40).str() + "'");
  }

  void resolveTargets(Statement& statement, uint32_t scope) const {
    if (statement.opcode != "bra" && statement.opcode != "brx") return;
    const StringRef name = statement.arguments.empty() ? "" : statement.arguments.back().name;
    for (const StringRef label : statement.opcode == "bra"
                                     ? std::vector{name}
                                     : lookUpName(&Scope::branchTables, name, scope))
      statement.targets.push_back(lookUpName(&Scope::labels, label, scope));
  }

  Statement parseInstruction() {
    const char* start = scanner_.peekToken().data();
    Statement statement{.text = {}, .line = scanner_.getLine(), .frames = currentFrames_};
    if (scanner_.acceptToken("@")) statement.guard = parseTerm(0);
    if (!scanner_.isAtName())
      scanner_.throwSyntaxError("expected an instruction, not '" +
                                scanner_.consumeToken().take_front(40).str() + "'");
    const auto [opcode, modifiers] = scanner_.consumeToken().split('.');
    statement.opcode = opcode;
    modifiers.split(statement.modifiers, '.', -1, false);
    while (scanner_.isAtDirective())
      statement.modifiers.push_back(scanner_.consumeToken().drop_front());
    statement.arguments = parseList(";", 0);
    statement.text =
        StringRef(start, static_cast<size_t>(scanner_.peekToken().data() - start)).rtrim();
    scanner_.expectToken(";");
    return statement;
  }

  std::vector<Argument> parseList(StringRef terminator, unsigned depth) {
    std::vector<Argument> list;
    if (scanner_.peekToken() == terminator) return list;
    do {
      list.push_back(parseSum(depth));
      if (scanner_.acceptToken("|"))
        list.back() = {.kind = Kind::List, .parts = {list.back(), parseTerm(depth)}};
    } while (scanner_.acceptToken(","));
    return list;
  }

  /// Parses a term followed by added or subtracted constants.
  Argument parseSum(unsigned depth) {
    const auto parseProduct = [&] {
      Argument term = parseTerm(depth);
      while (scanner_.acceptToken("*"))
        term.value = static_cast<int64_t>(static_cast<uint64_t>(term.value) *
                                          static_cast<uint64_t>(parseTerm(depth).value));
      return term;
    };
    Argument sum = parseProduct();
    while (scanner_.acceptToken("+") || scanner_.peekToken() == "-")
      sum.value = static_cast<int64_t>(static_cast<uint64_t>(sum.value) +
                                       static_cast<uint64_t>(parseProduct().value));
    return sum;
  }

  Argument parseTerm(unsigned depth) {
    if (depth == kMaxNestingDepth)
      scanner_.throwSyntaxError("brackets exceed the nesting depth limit of 256");
    for (const auto& [open, close] :
         {std::pair("{", "}"), std::pair("(", ")"), std::pair("[", "]")}) {
      if (!scanner_.acceptToken(open)) continue;
      Argument list{.kind = *open == '[' ? Kind::Address : Kind::List,
                    .parts = parseList(close, depth + 1)};
      scanner_.expectToken(close);
      if (scanner_.isAtDirective()) scanner_.consumeToken();
      return *open == '(' && list.parts.size() == 1 && list.parts[0].kind == Kind::Integer
                 ? list.parts[0]
                 : list;
    }
    const bool inverted = scanner_.acceptToken("!");
    const bool negative = scanner_.acceptToken("-");
    if (!scanner_.isAtNumber() && !scanner_.isAtName())
      scanner_.throwSyntaxError("expected an operand, not '" +
                                scanner_.consumeToken().take_front(40).str() + "'");
    Argument term =
        scanner_.isAtNumber() ? parseNumber(negative) : resolveName(scanner_.consumeToken());
    term.inverted = inverted;
    return term;
  }

  Argument parseNumber(bool negative) {
    StringRef text = scanner_.consumeToken();
    uint64_t bits = 0;
    double floatValue = 0;
    const Kind literalKind = text.consume_front_insensitive("0f")   ? Kind::Float
                             : text.consume_front_insensitive("0d") ? Kind::Double
                                                                    : Kind::Integer;
    if (!text.rtrim('U').getAsInteger(literalKind == Kind::Integer ? 0 : 16, bits))
      return {.kind = literalKind,
              .value = static_cast<int64_t>(
                  !negative ? bits
                  : literalKind == Kind::Integer
                      ? 0 - bits
                      : bits ^ uint64_t{1} << (literalKind == Kind::Float ? 31 : 63))};
    if (text.getAsDouble(floatValue))
      scanner_.throwSyntaxError("'" + text.take_front(40).str() + "' is not a number");
    return {.kind = Kind::Double,
            .value = std::bit_cast<int64_t>(negative ? -floatValue : floatValue)};
  }

  /// Resolves `name` to a variable in the enclosing scopes, or else returns a `Kind::Name`. A
  /// suffix, as in %r1.b0, is kept in `Argument::name`.
  Argument resolveName(StringRef name) {
    const StringRef baseName = name.split('.').first;
    for (uint32_t scopeIndex = currentScope_; scopeIndex != kNone;
         scopeIndex = scopes_[scopeIndex].parent) {
      Scope& scope = scopes_[scopeIndex];
      if (const auto found = scope.variables.find(baseName); found != scope.variables.end())
        return {.kind = Kind::Variable, .variable = found->second, .name = name};
      if (const auto registerRange = scope.registerRanges.find(baseName.rtrim("0123456789"));
          registerRange != scope.registerRanges.end()) {
        Variable rangeVariable = registerRange->second;
        rangeVariable.name = baseName;
        return {.kind = Kind::Variable,
                .variable = declareVariable(scope, rangeVariable),
                .name = name};
      }
    }
    return {.name = name};
  }

  Scanner scanner_;
  std::vector<Scope> scopes_;
  uint32_t currentScope_ = 0;
  /// Maps the file numbers in the PTX text to indices into `Module::files`.
  std::map<uint32_t, uint32_t> fileIndices_;
  std::map<DebugLocation, std::vector<ir::SourceLine>> inlineStacks_;
  std::vector<ir::SourceLine> currentFrames_;
};

}  // namespace

Module parseModule(StringRef text) { return Parser(text).module; }

std::string parseTarget(StringRef text) {
  Scanner scanner(text);
  if (scanner.peekToken() == ".version") scanner.skipLine();
  if (!scanner.acceptToken(".target")) return "";
  while (scanner.isAtName() && !scanner.peekToken().starts_with("sm_") &&
         (scanner.consumeToken(), scanner.acceptToken(",")))
    continue;
  return scanner.peekToken().starts_with("sm_") ? scanner.peekToken().str() : "";
}

std::string unescapeString(StringRef text) {
  std::string result;
  while (!text.empty()) {
    uint8_t byte = 0;
    const bool octal =
        text.front() == '\\' && text.size() > 3 && !text.substr(1, 3).getAsInteger(8, byte);
    result += octal ? static_cast<char>(byte) : text.front();
    text = text.drop_front(octal ? 4 : text.starts_with("\\\\") ? 2 : 1);
  }
  return result;
}

unsigned getTypeBits(StringRef type) {
  const auto [element, countText] = type.split('x');
  unsigned elementCount = 1;
  unsigned bits = 0;
  if (!countText.empty() && (countText.getAsInteger(10, elementCount) || elementCount > 4))
    return 0;
  if (llvm::is_contained({"e4m3", "e5m2", "e2m3", "e3m2", "ue8m0"}, element))
    return 8 * elementCount;
  if (element == "e2m1") return 4 * elementCount;
  const StringRef digits = element.drop_while(llvm::isAlpha);
  const bool isValidType =
      llvm::is_contained({"b", "u", "s", "f", "bf", "tf"}, element.drop_back(digits.size())) &&
      !digits.getAsInteger(10, bits);
  return isValidType && std::has_single_bit(bits) && bits >= 8 && bits <= 128 ? bits * elementCount
                                                                              : 0;
}

}  // namespace warplint::ptx
