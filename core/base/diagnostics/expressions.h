// Diagnostics for expressions and statements.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

// Names and members.
inline constexpr DiagnosticKind undefinedName{"E30015", Severity::Error, "'{}' is not declared{}"};
inline constexpr DiagnosticKind noSuchMember{"E30027", Severity::Error, "'{}' has no member '{}'{}"};
inline constexpr DiagnosticKind notAccessible{"E30600", Severity::Error, "'{}' is {} and cannot be used here"};
inline constexpr DiagnosticKind ambiguousName{"E39999", Severity::Error,
                                              "'{}' is ambiguous; qualify it with its namespace or type"};
inline constexpr DiagnosticKind needsInstance{"E30100", Severity::Error,
                                              "'{}' is not static, so it needs a value of type '{}'"};
inline constexpr DiagnosticKind thisInStatic{"E30120", Severity::Error, "a static function has no 'this'"};
inline constexpr DiagnosticKind thisOutsideType{"E38101", Severity::Error,
                                                "'this' can only be used in a member of a type"};
inline constexpr DiagnosticKind outerLocal{"L3001", Severity::Error,
                                           "'{}' belongs to the enclosing function; pass it as an argument"};
inline constexpr DiagnosticKind notPointer{"E30101", Severity::Error, "'{}' is not a pointer; use '.'"};
inline constexpr DiagnosticKind badSwizzle{"E30052", Severity::Error, "'{}' does not select components of '{}'"};
inline constexpr DiagnosticKind notSubscriptable{"E30013", Severity::Error, "'{}' has no subscript"};
inline constexpr DiagnosticKind indexOutOfRange{"E30029", Severity::Warning, "index {} is outside '{}'"};
inline constexpr DiagnosticKind deprecatedUse{"E31200", Severity::Warning, "'{}' is deprecated: {}"};
inline constexpr DiagnosticKind removedUse{"E31207", Severity::Error,
                                           "'{}' is removed in this version of the language: {}"};
inline constexpr DiagnosticKind uncheckedOptionalConstraint{
    "E30403", Severity::Error, "'{}' comes from an optional constraint; test it first with 'if (T is ...)'"};

// Types and generics.
inline constexpr DiagnosticKind expectedType{"E30060", Severity::Error, "expected a type, but this is {}"};
inline constexpr DiagnosticKind expectedValue{"E30019", Severity::Error, "expected a value, but this is {}"};
inline constexpr DiagnosticKind expectedConstant{"E39999", Severity::Error,
                                                 "this must be a compile-time integer constant"};
inline constexpr DiagnosticKind negativeArrayLength{"E30025", Severity::Error, "an array's length cannot be negative"};
inline constexpr DiagnosticKind voidVariable{"E30009", Severity::Error, "a variable or an element cannot be 'void'"};
inline constexpr DiagnosticKind unsizedVariable{"E30071", Severity::Error,
                                                "this variable has no known size; give its array a length"};
inline constexpr DiagnosticKind cannotInferVariable{"E30620", Severity::Error, "'{}' needs a type or an initializer"};
inline constexpr DiagnosticKind notGeneric{"E39999", Severity::Error, "'{}' is not generic"};
inline constexpr DiagnosticKind missingGenericArguments{"E30408", Severity::Error,
                                                        "'{}' is generic; write its arguments in '<...>'"};
inline constexpr DiagnosticKind cannotSpecialize{"E30075", Severity::Error, "'{}' cannot take these generic arguments"};
inline constexpr DiagnosticKind genericArgumentCount{"E30441", Severity::Error,
                                                     "wrong number of generic arguments: '{}' takes {}, not {}"};
inline constexpr DiagnosticKind doesNotConform{"E38029", Severity::Error, "'{}' does not conform to '{}'"};
inline constexpr DiagnosticKind constraintFails{"E30440", Severity::Error,
                                                "these arguments do not meet a constraint of '{}'"};
inline constexpr DiagnosticKind notConvertible{"E38043", Severity::Error,
                                               "'{}' does not convert to '{}', as '{}' requires"};
inline constexpr DiagnosticKind emptyPackArgument{"E30414", Severity::Error, "'{}' needs a pack that is not empty"};
inline constexpr DiagnosticKind typesDiffer{"E38029", Severity::Error, "'{}' is not '{}', as '{}' requires"};
inline constexpr DiagnosticKind wrongPackCount{"E30433", Severity::Error,
                                               "the pack has {} elements, but '{}' requires {}"};
inline constexpr DiagnosticKind unprovenPackCount{"E30435", Severity::Error,
                                                  "nothing here shows that {} is {}, as '{}' requires"};
inline constexpr DiagnosticKind genericCallArity{"E30438", Severity::Error,
                                                 "wrong number of arguments: '{}' takes {}, not {}"};
inline constexpr DiagnosticKind cannotInfer{"E30439", Severity::Error,
                                            "cannot infer '{}' of '{}'; write it in '<...>'"};
inline constexpr DiagnosticKind conflictingInference{"E30442", Severity::Error, "'{}' cannot be both '{}' and '{}'"};

// Conversions.
inline constexpr DiagnosticKind typeMismatch{"E30019", Severity::Error, "expected '{}', but this is '{}'{}"};
inline constexpr DiagnosticKind lossyConversion{
    "E30081", Severity::Warning, "the implicit conversion from '{}' to '{}' may lose information; write a cast"};
inline constexpr DiagnosticKind constantOverflow{"E40016", Severity::Warning, "{} does not fit in '{}'"};
inline constexpr DiagnosticKind tooManyInitializers{"E30523", Severity::Error,
                                                    "too many initializers for '{}': {} of {} were used"};
inline constexpr DiagnosticKind noInitializerList{"E30513", Severity::Error,
                                                  "'{}' cannot be made from this list; call one of its constructors"};

// Calls.
inline constexpr DiagnosticKind notCallable{"E33070", Severity::Error, "'{}' cannot be called"};
inline constexpr DiagnosticKind noCallOperator{"E30016", Severity::Error,
                                               "'{}' is not a function, and has no 'operator()'"};
inline constexpr DiagnosticKind noOverload{"E39999", Severity::Error, "no '{}' takes ({})"};
inline constexpr DiagnosticKind ambiguousCall{"E39999", Severity::Error,
                                              "more than one '{}' takes ({}); cast the arguments to choose one"};
inline constexpr DiagnosticKind callArity{"E39999", Severity::Error,
                                          "wrong number of arguments: '{}' takes {}, not {}"};
inline constexpr DiagnosticKind argumentNotAssignable{
    "E30047", Severity::Error, "this is written to, so it must be a variable that can be assigned{}"};
inline constexpr DiagnosticKind concreteInterfaceOutput{
    "E30077", Severity::Error, "the parameter may be given any '{}'; pass a variable of that type, not of '{}'"};
inline constexpr DiagnosticKind aliasedArguments{
    "E30051", Severity::Warning,
    "'{}' is passed twice and written to, so the result depends on the order of the copies"};
inline constexpr DiagnosticKind mutatingOnImmutable{"E30050", Severity::Error,
                                                    "'{}' is [mutating], but this value cannot be changed{}"};
inline constexpr DiagnosticKind meshOutputRead{
    "E54005", Severity::Error, "a mesh shader's outputs cannot be read, so they cannot call a [mutating] method"};
inline constexpr DiagnosticKind notAssignable{"E30011", Severity::Error, "this cannot be assigned to{}"};
inline constexpr DiagnosticKind resultDiscarded{"E30059", Severity::Error,
                                                "'{}' is [NoDiscard]; use its result or cast it to 'void'"};
inline constexpr DiagnosticKind comparisonDiscarded{"E30058", Severity::Warning,
                                                    "the result of '==' is not used; did you mean '='?"};

// Operators and keywords.
inline constexpr DiagnosticKind needsIntegers{"E39999", Severity::Error, "'{}' needs integer operands, not '{}'"};
inline constexpr DiagnosticKind vectorConditional{
    "E30056", Severity::Warning, "'?:' with a vector condition evaluates both sides and is deprecated; use 'select'"};
inline constexpr DiagnosticKind notAddressable{"E30079", Severity::Error,
                                               "only a variable or a part of one has an address"};
inline constexpr DiagnosticKind isWithInterface{
    "E30301", Severity::Error,
    "'is' tests for a concrete type, or for an interface that a 'where optional' clause names"};
inline constexpr DiagnosticKind asWithInterface{"E30302", Severity::Error,
                                                "'as' needs a concrete type, not an interface"};
inline constexpr DiagnosticKind unrelatedTypeTest{"E30304", Severity::Error, "'{}' can never be '{}'"};
inline constexpr DiagnosticKind badSizeOf{"E30099", Severity::Error, "'{}' needs a type, or a value that has a size"};
inline constexpr DiagnosticKind badCountOf{"E30083", Severity::Error, "'countof' needs a pack, a tuple or an array"};
inline constexpr DiagnosticKind floatBitsNotConstant{"E30085", Severity::Error,
                                                     "'__floatAsInt' needs a floating-point constant"};
inline constexpr DiagnosticKind derivativeOfNonFunction{"E33070", Severity::Error, "'{}' needs a function"};
inline constexpr DiagnosticKind noDiffOnNonCall{
    "E38031", Severity::Error, "'no_diff' goes before a call or a subscript; use 'detach' for a value"};
inline constexpr DiagnosticKind noDiffOutsideDifferentiable{
    "E38033", Severity::Error, "'no_diff' means nothing here, since '{}' is not differentiable"};
inline constexpr DiagnosticKind eachNeedsPack{"E30103", Severity::Error, "'{}' needs a pack or a tuple"};
inline constexpr DiagnosticKind eachOutsideExpand{"E30104", Severity::Error, "'each' must be inside 'expand'"};
inline constexpr DiagnosticKind expandWithoutEach{"E30105", Severity::Error, "'expand' needs an 'each' inside it"};
inline constexpr DiagnosticKind packLengthsDiffer{"L3002", Severity::Error,
                                                  "the packs in one 'expand' must have the same length"};
inline constexpr DiagnosticKind emptyPackQuery{"E30411", Severity::Error, "'{}' needs a pack that is not empty"};
inline constexpr DiagnosticKind possiblyEmptyPackQuery{"E30412", Severity::Error,
                                                       "this pack may be empty; add 'where nonempty(...)' to use '{}'"};
inline constexpr DiagnosticKind lambdaResultsDiffer{"E30111", Severity::Error,
                                                    "this returns '{}', but an earlier 'return' gave '{}'"};
inline constexpr DiagnosticKind nonCopyableCapture{"E30112", Severity::Error,
                                                   "a lambda cannot capture '{}', which is not copyable"};
inline constexpr DiagnosticKind misplacedAsmResult{
    "E29101", Severity::Error, "'result' can only be used in the last instruction of a 'spirv_asm' block"};
inline constexpr DiagnosticKind unknownAsmOpcode{"E29100", Severity::Error, "'{}' is not a SPIR-V opcode"};
inline constexpr DiagnosticKind undefinedAsmId{"E29114", Severity::Error, "no instruction of this block defines '%{}'"};
inline constexpr DiagnosticKind malformedAsm{"E20003", Severity::Error, "expected {} in this SPIR-V instruction"};
inline constexpr DiagnosticKind constantDivisionByZero{"E30002", Severity::Error, "this divides an integer by zero"};
inline constexpr DiagnosticKind floatSpecializationConstant{
    "E38041", Severity::Error, "the specialization constant '{}' is used in a type, so it must be an integer"};
inline constexpr DiagnosticKind ambiguousConversion{"E30080", Severity::Error,
                                                    "several constructors convert '{}' to '{}' equally well"};
inline constexpr DiagnosticKind cannotSolve{"E39999", Severity::Error,
                                            "'{}' of '{}' does not follow from the arguments; write it in '<...>'"};
inline constexpr DiagnosticKind instanceThroughScope{"E30100", Severity::Error,
                                                     "'{}' is not static, so write '.' before it"};
inline constexpr DiagnosticKind newOfNonClass{"E30065", Severity::Error, "'{}' is not a class, so remove 'new'"};
inline constexpr DiagnosticKind noDerivative{"E30027", Severity::Error,
                                             "'{}' has no {} derivative; mark it [Differentiable], or write one"};
inline constexpr DiagnosticKind misplacedStatementAttribute{"E31002", Severity::Error, "'[{}]' must be on {}"};

// Statements.
inline constexpr DiagnosticKind breakOutsideLoop{"E30003", Severity::Error,
                                                 "'break' must be inside a loop or a 'switch'"};
inline constexpr DiagnosticKind continueOutsideLoop{"E30004", Severity::Error, "'continue' must be inside a loop"};
inline constexpr DiagnosticKind returnNeedsValue{"E30006", Severity::Error, "this must return a value of type '{}'"};
inline constexpr DiagnosticKind unknownLabel{"E30053", Severity::Error, "no enclosing statement has the label '{}'"};
inline constexpr DiagnosticKind caseOutsideSwitch{"E39999", Severity::Error, "'{}' must be directly inside a 'switch'"};
inline constexpr DiagnosticKind duplicateCase{"E30605", Severity::Error, "this 'switch' already has this case"};
inline constexpr DiagnosticKind duplicateDefault{"E30602", Severity::Error, "this 'switch' already has a 'default'"};
inline constexpr DiagnosticKind badSwitchType{"E30607", Severity::Error,
                                              "'switch' needs an integer or an enum, not '{}'"};
inline constexpr DiagnosticKind breakLeavesDefer{"E30108", Severity::Error, "'break' cannot leave a 'defer'"};
inline constexpr DiagnosticKind continueLeavesDefer{"E30109", Severity::Error, "'continue' cannot leave a 'defer'"};
inline constexpr DiagnosticKind returnLeavesDefer{"E30110", Severity::Error, "'return' cannot leave a 'defer'"};

// Error handling.
inline constexpr DiagnosticKind tryNeedsCall{"E30090", Severity::Error, "'try' must be followed by a call"};
inline constexpr DiagnosticKind tryOnNonThrowing{"E30091", Severity::Error, "this call throws nothing; remove 'try'"};
inline constexpr DiagnosticKind callNeedsTry{"E30094", Severity::Error, "this call may throw; write 'try' before it"};
inline constexpr DiagnosticKind uncaughtTry{
    "E30093", Severity::Error, "nothing handles this error; add a 'catch', or 'throws {}' to the function"};
inline constexpr DiagnosticKind uncaughtThrow{
    "E30115", Severity::Error, "nothing handles this error; add a 'catch', or 'throws {}' to the function"};
inline constexpr DiagnosticKind tryTypeMismatch{"E30095", Severity::Error,
                                                "this call throws '{}', but the function throws '{}'"};
inline constexpr DiagnosticKind throwTypeMismatch{"E30116", Severity::Error,
                                                  "this throws '{}', but the function throws '{}'"};
inline constexpr DiagnosticKind throwLeavesDefer{"E30113", Severity::Error,
                                                 "an error cannot leave a 'defer'; catch it inside"};
inline constexpr DiagnosticKind tryLeavesDefer{"E30114", Severity::Error,
                                               "an error cannot leave a 'defer'; catch it inside"};
inline constexpr DiagnosticKind labelNotBreakable{"E30054", Severity::Error,
                                                  "'{}' labels no loop or 'switch', so 'break' cannot leave it"};
inline constexpr DiagnosticKind mutatingOnCopy{
    "E30067", Severity::Error, "'{}' would change only a copy of the parameter '{}'; make that 'inout'"};
inline constexpr DiagnosticKind classNeedsNew{"E30066", Severity::Error, "'{}' is a class, so write 'new' before it"};
inline constexpr DiagnosticKind vectorConditionalInDerivative{
    "E30055", Severity::Error, "a differentiable function cannot use '?:' with a vector condition; use 'select'"};
inline constexpr DiagnosticKind addressOfImmutable{"E30079", Severity::Error,
                                                   "this cannot be changed, so it has no address{}"};
inline constexpr DiagnosticKind badSizeOfLayout{"E30086", Severity::Error,
                                                "'{}' is not a layout, such as 'Std430DataLayout'"};
inline constexpr DiagnosticKind emptyInterfaceValue{
    "E30524", Severity::Error, "since Slang 2026, a '{}' must be given a value that conforms to it"};
inline constexpr DiagnosticKind tooManyGenericArguments{"E39999", Severity::Error,
                                                        "too many generic arguments: '{}' takes {}, not {}"};
inline constexpr DiagnosticKind specializationConstantHere{
    "E39999", Severity::Error, "the host sets '{}' later, so it can only be the length of an array here"};
inline constexpr DiagnosticKind unknownTargetCase{"E29110", Severity::Error, "'{}' is not the name of a {}"};
inline constexpr DiagnosticKind stageInTargetSwitch{"E29115", Severity::Error, "'{}' is a stage; use '__stage_switch'"};
inline constexpr DiagnosticKind targetInStageSwitch{"E31100", Severity::Error,
                                                    "'{}' is not a stage; use '__target_switch'"};
inline constexpr DiagnosticKind caseOfSeveralTargets{"E36109", Severity::Error,
                                                     "'{}' stands for several targets; write a case for each"};
inline constexpr DiagnosticKind notVertexInput{
    "E39027", Severity::Error, "this must be an input of the shader that is declared 'nointerpolation' or 'pervertex'"};
inline constexpr DiagnosticKind duplicateAsmId{"E29113", Severity::Error, "this block already defines '%{}'"};
inline constexpr DiagnosticKind asmHasNoResult{"E29117", Severity::Error, "'{}' has no result to assign"};
inline constexpr DiagnosticKind asmHasNoResultType{"E29105", Severity::Error,
                                                   "'{}' has no result type; remove the ':' and the type"};
inline constexpr DiagnosticKind asmTakesNoOperands{"E29118", Severity::Error,
                                                   "'{}' takes no operands; is a ';' missing?"};
inline constexpr DiagnosticKind asmLiteralRange{"E29109", Severity::Error, "a literal operand must fit in 32 bits"};
inline constexpr DiagnosticKind overloadedFunctionValue{"E39999", Severity::Error,
                                                        "'{}' names several functions, so it is no value; call it"};

}  // namespace slanglens::diag
