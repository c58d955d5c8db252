// Diagnostics of the lexer, the preprocessor and the parser.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind wideEncoding{"L1001", Severity::Error, "this file is encoded in {}; save it as UTF-8"};
inline constexpr DiagnosticKind illegalCharacter{"E10000", Severity::Error,
                                                 "{} cannot appear outside a comment or a string"};
inline constexpr DiagnosticKind badCharacterLiteral{"E10001", Severity::Error,
                                                    "a character literal holds exactly one character"};
inline constexpr DiagnosticKind octalLiteral{
    "E10002", Severity::Warning, "the leading zero makes '{}' octal; remove it, or write the value in hexadecimal"};
inline constexpr DiagnosticKind badDigit{"E10003", Severity::Error, "'{}' is not a digit in base {}"};
inline constexpr DiagnosticKind endOfFileInLiteral{"E10004", Severity::Error,
                                                   "the file ends before this literal's closing quote"};
inline constexpr DiagnosticKind lineEndInLiteral{"E10005", Severity::Error,
                                                 "the line ends before this literal's closing quote"};
inline constexpr DiagnosticKind badUtf8{"E10006", Severity::Error, "this literal is not valid UTF-8"};
inline constexpr DiagnosticKind badEscape{"E10007", Severity::Error, "'{}' is not a valid escape sequence"};
inline constexpr DiagnosticKind badUnicodeEscape{"E10008", Severity::Error,
                                                 "'\\{}' takes exactly {} hexadecimal digits"};
inline constexpr DiagnosticKind strayBackslash{"E10011", Severity::Error, "the file ends after a line continuation"};
inline constexpr DiagnosticKind integerTooLarge{"E10012", Severity::Error, "'{}' does not fit in 64 bits"};
inline constexpr DiagnosticKind badLiteralSuffix{"E39999", Severity::Error, "'{}' is not a suffix of {} literal"};
inline constexpr DiagnosticKind integerIsUnsigned{
    "E40004", Severity::Warning, "'{}' is too large for a signed integer, so it is unsigned; add the suffix 'u'"};
inline constexpr DiagnosticKind floatTooLarge{"E40009", Severity::Warning,
                                              "'{}' is too large for '{}' and becomes infinity"};
inline constexpr DiagnosticKind floatTooSmall{"E40010", Severity::Warning,
                                              "'{}' is too small for '{}' and becomes zero"};

inline constexpr DiagnosticKind floatLosesDigits{"E40019", Severity::Warning, "'{}' has more digits than '{}' holds"};

inline constexpr DiagnosticKind unclosedConditional{"E15000", Severity::Error,
                                                    "the file ends before the '#endif' of a conditional"};
inline constexpr DiagnosticKind directiveWithoutIf{"E15001", Severity::Error, "'#{}' has no '#if' before it"};
inline constexpr DiagnosticKind directiveAfterElse{"E15002", Severity::Error, "'#{}' cannot follow '#else'"};
inline constexpr DiagnosticKind expectedDirectiveName{"E15100", Severity::Error,
                                                      "expected the name of a directive after '#'"};
inline constexpr DiagnosticKind unknownDirective{"E15101", Severity::Error, "there is no directive '#{}'"};
inline constexpr DiagnosticKind expectedInDirective{"E15102", Severity::Error, "expected {} in '#{}'"};
inline constexpr DiagnosticKind tokensAfterDirective{"E15103", Severity::Error,
                                                     "expected the end of the line after '#{}'"};
inline constexpr DiagnosticKind badLineDirective{"E15104", Severity::Error,
                                                 "expected a line number or 'default' in '#line'"};
inline constexpr DiagnosticKind expectedInCondition{"E15200", Severity::Error, "expected '{}' in the condition"};
inline constexpr DiagnosticKind expectedConditionValue{"E15201", Severity::Error,
                                                       "expected an integer, a macro or 'defined' in the condition"};
inline constexpr DiagnosticKind conditionDividesByZero{"E15202", Severity::Error, "the condition divides by zero"};
inline constexpr DiagnosticKind expectedInDefined{"E15203", Severity::Error, "expected {} after 'defined'"};
inline constexpr DiagnosticKind undefinedInCondition{
    "E15205", Severity::Warning, "'{}' is not a macro, so it counts as 0; define it, or test it with 'defined'"};
inline constexpr DiagnosticKind unknownLanguageVersion{"E15207", Severity::Error,
                                                       "there is no language version '{}'; use 2018, 2025 or 2026"};
inline constexpr DiagnosticKind unknownLanguage{"E15208", Severity::Error,
                                                "there is no language '{}'; write '#language slang 2026'"};
inline constexpr DiagnosticKind includeNotFound{"E15300", Severity::Error, "cannot find '{}'; {}"};
inline constexpr DiagnosticKind cyclicInclude{"E15302", Severity::Error,
                                              "'{}' includes itself; add '#pragma once' to it"};
inline constexpr DiagnosticKind macroRedefined{"E15400", Severity::Warning,
                                               "the macro '{}' is already defined; '#undef' it first"};
inline constexpr DiagnosticKind macroNotDefined{"E15401", Severity::Warning, "there is no macro '{}' to undefine"};
inline constexpr DiagnosticKind expectedInMacroParameters{"E15403", Severity::Error,
                                                          "expected {} in the macro's parameters"};
inline constexpr DiagnosticKind builtinMacroRedefined{"E15404", Severity::Warning,
                                                      "'{}' is a built-in macro, which this replaces"};
inline constexpr DiagnosticKind pasteAtStart{"E15405", Severity::Error, "'##' cannot start a macro"};
inline constexpr DiagnosticKind pasteAtEnd{"E15406", Severity::Error, "'##' cannot end a macro"};
inline constexpr DiagnosticKind stringizeNeedsParameter{"E15407", Severity::Error,
                                                        "'#' must be followed by one of the macro's parameters"};
inline constexpr DiagnosticKind duplicateMacroParameter{"E15408", Severity::Error,
                                                        "the macro already has a parameter '{}'"};
inline constexpr DiagnosticKind variadicNotLast{"E15409", Severity::Error, "'...' must be the macro's last parameter"};
inline constexpr DiagnosticKind unclosedMacroCall{"E15500", Severity::Warning,
                                                  "the arguments of the macro '{}' have no closing ')'"};
inline constexpr DiagnosticKind macroArgumentCount{"E15501", Severity::Error,
                                                   "the macro '{}' takes {} argument(s), but gets {}"};
inline constexpr DiagnosticKind badPaste{"E15503", Severity::Warning, "'##' makes '{}', which is not one token"};
inline constexpr DiagnosticKind unknownPragma{"E15601", Severity::Warning, "'#pragma {}' is not known, and is ignored"};
inline constexpr DiagnosticKind unmatchedWarningPop{"E15611", Severity::Warning,
                                                    "there is no '#pragma warning(push)' to pop"};
inline constexpr DiagnosticKind unmatchedWarningPush{"E15612", Severity::Warning,
                                                     "this 'push' has no '#pragma warning(pop)'"};
inline constexpr DiagnosticKind unknownWarningSpecifier{
    "E15613", Severity::Warning, "'{}' is not one of 'default', 'disable', 'error', 'once' and 'suppress'"};
inline constexpr DiagnosticKind errorDirective{"E15900", Severity::Error, "#error {}"};
inline constexpr DiagnosticKind warningDirective{"E15901", Severity::Warning, "#warning {}"};

inline constexpr DiagnosticKind unexpectedToken{"E20001", Severity::Error, "expected {}, but found {}"};
inline constexpr DiagnosticKind expectedExpression{"E20002", Severity::Error, "expected an expression, but found {}"};
inline constexpr DiagnosticKind unexpectedInAsm{"E20003", Severity::Error,
                                                "{} cannot be an operand of a SPIR-V instruction"};
inline constexpr DiagnosticKind badOperatorName{"E20008", Severity::Error,
                                                "{} is not an operator that can be overloaded"};
inline constexpr DiagnosticKind constPointer{
    "E20017", Severity::Error,
    "a pointer written with '*' cannot be '{}'; use 'Ptr<T, Access.Read>' for data that is only read"};
inline constexpr DiagnosticKind operatorNameOnVariable{"E20020", Severity::Error, "only a function can be named '{}'"};
inline constexpr DiagnosticKind emptyIfBody{"E20101", Severity::Warning,
                                            "this ';' is the whole body of the statement; remove it, or write '{{}}'"};
inline constexpr DiagnosticKind bodyAfterSemicolon{"E20102", Severity::Error,
                                                   "remove the ';' between the function and its body"};
inline constexpr DiagnosticKind typeDeclaredInType{
    "E30102", Severity::Error, "a type cannot be declared here; declare it before, and use its name"};
inline constexpr DiagnosticKind countNeedsEquality{"E30436", Severity::Error,
                                                   "a constraint can compare 'countof' only with '=='"};
inline constexpr DiagnosticKind countOnTheRight{"E30437", Severity::Error,
                                                "write this constraint as 'countof(Pack) == count'"};
inline constexpr DiagnosticKind attributeAfterStructDeprecated{
    "E31204", Severity::Warning, "attributes after 'struct' are deprecated; put them before it"};
inline constexpr DiagnosticKind attributeAfterStructRemoved{"E31205", Severity::Error,
                                                            "since Slang 2026, attributes go before 'struct'"};
inline constexpr DiagnosticKind expectedPragmaName{"E15600", Severity::Error, "expected a name after '#pragma'"};
inline constexpr DiagnosticKind expectedLanguageVersion{"E15206", Severity::Error,
                                                        "expected a version such as 2026 in '#{}'"};
inline constexpr DiagnosticKind emptyElif{"E15204", Severity::Warning, "'#elif' with no condition is read as '#else'"};
inline constexpr DiagnosticKind badWarningPragma{"E20002", Severity::Error, "expected {} in '#pragma warning'"};
inline constexpr DiagnosticKind expectedAccessor{"E20003", Severity::Error,
                                                 "expected 'get', 'set' or 'ref', but found {}"};
inline constexpr DiagnosticKind expectedWhileOrCatch{"E20004", Severity::Error,
                                                     "expected 'while' or 'catch', but found {}"};
inline constexpr DiagnosticKind subscriptOperator{"E20008", Severity::Error,
                                                  "there is no 'operator[]'; declare a '__subscript'"};
inline constexpr DiagnosticKind misplacedDirective{"E30102", Severity::Error, "'{}' cannot be used {}"};
inline constexpr DiagnosticKind quoteInDelimiter{"E10010", Severity::Error,
                                                 "a raw string's delimiter cannot hold a quote; write 'R\"(text)\"'"};
inline constexpr DiagnosticKind escapeTooLarge{"E10009", Severity::Error,
                                               "'{}' does not fit in one byte; write '\\u' for a character"};
inline constexpr DiagnosticKind emptyParentheses{"E20005", Severity::Error,
                                                 "expected an expression between the parentheses"};
inline constexpr DiagnosticKind declaresNothing{"E39999", Severity::Error,
                                                "this declares nothing; write a name after the type"};
inline constexpr DiagnosticKind defaultInExtension{
    "E20104", Severity::Error, "an extension's generic parameter is always inferred, so it cannot have a default"};
inline constexpr DiagnosticKind expectedWord{"E20004", Severity::Error, "expected '{}', but found {}"};
inline constexpr DiagnosticKind visibilityOnScope{"E36005", Severity::Error,
                                                  "a module or a namespace cannot be '{}'; mark its members"};
inline constexpr DiagnosticKind cannotStart{"E20003", Severity::Error, "a declaration cannot start with {}"};
inline constexpr DiagnosticKind unclosedGenericArguments{
    "E20009", Severity::Error,
    "a statement that starts with a name and '<' is read as a generic type, which needs a '>'"};
inline constexpr DiagnosticKind unclosedArguments{"E20009", Severity::Error, "expected ',' or '>', but found {}"};
inline constexpr DiagnosticKind strayElse{"E30015", Severity::Error, "this 'else' follows no 'if' with a statement"};
inline constexpr DiagnosticKind attributeOnNothing{"E31002", Severity::Error,
                                                   "'[{}]' is followed by ';', so it marks nothing"};
inline constexpr DiagnosticKind modifierAsType{
    "E30015", Severity::Error, "'{}' is a modifier in a parameter list, so it cannot name a type there"};
inline constexpr DiagnosticKind modifierOnDirective{"E31201", Severity::Error, "'{}' cannot be used on '{}'"};
inline constexpr DiagnosticKind secondGenericList{"E30102", Severity::Error,
                                                  "a declaration has one list of generic parameters"};
inline constexpr DiagnosticKind directiveInArguments{
    "E15103", Severity::Error,
    "slangc cannot read '#{}' inside the arguments of a macro; put it around the whole call"};
inline constexpr DiagnosticKind unknownGlslVersion{"E15207", Severity::Error, "there is no version '{}' of GLSL"};
inline constexpr DiagnosticKind macroNeedsArguments{"E15103", Severity::Error,
                                                    "the macro '{}' takes arguments; test it with 'defined'"};

}  // namespace slanglens::diag
