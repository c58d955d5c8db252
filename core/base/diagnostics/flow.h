// Diagnostics about the flow of control, values and derivatives.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind unreachableCode{"E41000", Severity::Warning, "this code never runs"};
inline constexpr DiagnosticKind missingReturn{"E41010", Severity::Warning,
                                              "'{}' can reach its end without returning a value"};
inline constexpr DiagnosticKind outParameterRead{
    "E41015", Severity::Warning,
    "the 'out' parameter '{}' is read before it is written; make it 'inout' to pass a value in"};
inline constexpr DiagnosticKind uninitializedRead{"E41016", Severity::Warning,
                                                  "'{}' is read before it is given a value"};
inline constexpr DiagnosticKind maybeUninitializedRead{"E41035", Severity::Warning,
                                                       "'{}' is read here, but only some paths give it a value"};
inline constexpr DiagnosticKind uninitializedGlobal{"E41017", Severity::Warning,
                                                    "'{}' is read, but nothing in its module gives it a value"};
inline constexpr DiagnosticKind fieldUnwritten{"E41020", Severity::Warning,
                                               "the constructor ends without giving the field '{}' a value"};
inline constexpr DiagnosticKind outParameterUnwritten{
    "E41018", Severity::Warning, "the function returns here without writing its 'out' parameter '{}'"};
inline constexpr DiagnosticKind argumentNotConstant{"E40012", Severity::Error,
                                                    "the argument for '{}' must be known at compile time"};
inline constexpr DiagnosticKind constexprArgumentVaries{
    "E40013", Severity::Error, "the argument for the 'constexpr' parameter '{}' must be known at compile time"};

inline constexpr DiagnosticKind extensionCapabilityConflict{
    "E36100", Severity::Error, "no target and stage suits both this '[require]' and that of '{}', which it extends"};
inline constexpr DiagnosticKind undeclaredCapability{"E36104", Severity::Error,
                                                     "the '[require]' of '{}' lacks {}, which {} needs"};
inline constexpr DiagnosticKind unknownCapability{"E36105", Severity::Error, "there is no capability '{}'"};
inline constexpr DiagnosticKind targetNotSupported{"E36108", Severity::Error,
                                                   "'{}' is declared for '{}', where {} is not available"};
inline constexpr DiagnosticKind incompatibleAtom{
    "E36111", Severity::Error,
    "'{}' cannot be required with what comes before it; give each target or stage a '[require]' of its own"};
inline constexpr DiagnosticKind capabilityAboveBase{"E36114", Severity::Error,
                                                    "'{}' requires {}, which is more than '{}' does"};
inline constexpr DiagnosticKind stageNotSupported{"E36117", Severity::Error,
                                                  "'{}' is declared for the stage '{}', where {} is not available"};
inline constexpr DiagnosticKind typeLacksCapability{"E36118", Severity::Error,
                                                    "'{}' must support '{}', as its base '{}' does"};
inline constexpr DiagnosticKind methodLacksCapability{"E36119", Severity::Error,
                                                      "'{}' must support '{}', as the requirement in '{}' does"};

inline constexpr DiagnosticKind loopNeedsBound{
    "E30510", Severity::Error,
    "a loop in a differentiable function needs a bound; add '[MaxIters(n)]' or '[ForceUnroll]'"};
inline constexpr DiagnosticKind callLosesDerivative{
    "E41022", Severity::Error,
    "'{}' is not {}, so the derivative ends at this call; {}write 'no_diff' before the call if that is intended"};
inline constexpr DiagnosticKind argumentLosesDerivative{"E41025", Severity::Error,
                                                        "'{}' writes a derivative to this argument, which cannot hold "
                                                        "one; pass a local variable, then store it with 'detach'"};
inline constexpr DiagnosticKind storeLosesDerivative{
    "E41031", Severity::Error,
    "the value has a derivative, which {} cannot hold; store 'detach(...)' if that is intended"};

inline constexpr DiagnosticKind noForwardDerivative{
    "E30027", Severity::Error,
    "'{}' has only a backward derivative; add '[Differentiable]' or a forward derivative to it"};
inline constexpr DiagnosticKind memberHasNoDerivative{
    "E31159", Severity::Warning,
    "'{}' gets no derivative, because '{}' is not 'IDifferentiable'; make it so, or mark the method '[NoDiffThis]'"};

inline constexpr DiagnosticKind boundBelowTripCount{
    "L4001", Severity::Warning,
    "the loop runs {} times, but '[MaxIters]' keeps room for {}, so its derivative is wrong"};
inline constexpr DiagnosticKind lostInParameter{"L4002", Severity::Warning,
                                                "the derivative of '{}' ends here and reaches no output: the parameter "
                                                "'{}' of '{}' is 'no_diff'. Pass 'detach(...)' if that is intended"};
inline constexpr DiagnosticKind lostInStruct{
    "L4003", Severity::Warning,
    "the derivative ends here, because '{}' is not 'IDifferentiable'; make it so, or use 'detach' if that is intended"};
inline constexpr DiagnosticKind lostInTuple{
    "L4012", Severity::Warning,
    "the derivative ends here, because '{}' is differentiable only if all its elements are; use an 'IDifferentiable' "
    "struct, or 'detach' if that is intended"};
inline constexpr DiagnosticKind lostInBits{
    "L4004", Severity::Warning,
    "the value comes back from its bits, but its derivative ends at '{}'; use 'detach' if that is intended"};
inline constexpr DiagnosticKind lostInOutArgument{
    "L4005", Severity::Warning,
    "'{}' is not differentiable, so what it writes to '{}' has no derivative; add '[Differentiable]' to it, or write "
    "'no_diff' before the call"};
inline constexpr DiagnosticKind ruleSkipsParameter{
    "L4006", Severity::Warning, "this derivative of '{}' never writes '{}', so that gradient is never computed"};
inline constexpr DiagnosticKind ruleNeverRuns{"L4007", Severity::Warning,
                                              "'{}' is not differentiable, so the written derivative of '{}' never "
                                              "runs; add '[Differentiable]' to it, or write 'no_diff' before the call"};
inline constexpr DiagnosticKind noDiffPassesDerivative{
    "L4008", Severity::Warning,
    "'no_diff' does not stop the derivative of '{}', which is differentiable; use 'detach' to stop it"};
inline constexpr DiagnosticKind forwardOfBackwardRule{"L4009", Severity::Warning,
                                                      "'{}' has only a backward derivative, so 'fwd_diff' gives zero; "
                                                      "add '[Differentiable]' or a forward derivative to it"};
inline constexpr DiagnosticKind lostInCall{
    "L4010", Severity::Warning, "the derivative of '{}' ends here, because {}; pass 'detach(...)' if that is intended"};
inline constexpr DiagnosticKind ruleIgnoresDerivative{
    "L4011", Severity::Warning, "this derivative of '{}' never reads '{}', so the chain rule is broken here"};
inline constexpr DiagnosticKind conflictingUses{"E36100", Severity::Error,
                                                "no target and stage suits both {} and what comes before it in '{}'"};
inline constexpr DiagnosticKind impossibleCase{"E36101", Severity::Error,
                                               "this case can never run, because what it uses is not available there"};
inline constexpr DiagnosticKind conflictingStatement{
    "E36101", Severity::Error, "no target and stage suits both {} and what comes before it in '{}'"};
inline constexpr DiagnosticKind casesConflict{
    "E36120", Severity::Error, "this case is for the same target as another, and neither implies the other"};
inline constexpr DiagnosticKind entryPointLacksCapability{"E36107", Severity::Error,
                                                          "the {} shader '{}' cannot run, because {}"};
inline constexpr DiagnosticKind expectedCapability{"E36106", Severity::Error, "expected the name of a capability"};

}  // namespace slanglens::diag
