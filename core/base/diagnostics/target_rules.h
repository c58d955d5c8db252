// What slangc refuses once it generates code.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind constantIndexOutside{"E30029", Severity::Error, "index {} is outside '{}'"};
inline constexpr DiagnosticKind derivativeNeedsQuads{
    "E31210", Severity::Error,
    "this takes a screen derivative, so '{}' needs even thread counts in x and y, or '[DerivativeGroupLinear]'"};
inline constexpr DiagnosticKind genericOfInterfaceType{
    "E33180", Severity::Error, "'{}' needs one type for '{}', not an interface; pass a value, and let it be inferred"};
inline constexpr DiagnosticKind genericOfDynamicType{
    "E33180", Severity::Error,
    "the type for '{}' is known only at run time; constrain that parameter, or write the interface in '<...>'"};
inline constexpr DiagnosticKind genericEntryPoint{
    "E38014", Severity::Error, "the entry point '{}' is generic; name its arguments, as in --entry '{}<float>'"};
inline constexpr DiagnosticKind boolVectorVaries{
    "E38051", Severity::Error, "in SPIR-V a vector of 'bool' cannot pass between stages; use one of 'uint'"};
inline constexpr DiagnosticKind vectorOfNonScalars{"E38203", Severity::Error,
                                                   "the components of '{}' must be scalars; use an array"};
inline constexpr DiagnosticKind resourceInStructuredBuffer{
    "E38204", Severity::Error,
    "a structured buffer cannot hold '{}', which is or has a resource; use a 'DescriptorHandle'"};
inline constexpr DiagnosticKind vectorTooLong{"E38206", Severity::Error,
                                              "a vector has at most four components, not {}; use an array"};
inline constexpr DiagnosticKind matrixOfOneLine{
    "E39999", Severity::Error, "only HLSL has a matrix of one row or column, such as '{}'; use a vector"};
inline constexpr DiagnosticKind unrollDependsOnOuter{
    "E40020", Severity::Error,
    "the trips of this '[ForceUnroll]' loop depend on '{0}'; loop over all values, and test '{0}' inside"};
inline constexpr DiagnosticKind unrollBoundNotFolded{
    "E40020", Severity::Error,
    "the trips of this '[ForceUnroll]' loop depend on '{}'; write its bound with operators, '?:' and generic values"};
inline constexpr DiagnosticKind missingReturnOnTarget{
    "E41009", Severity::Error, "'{}' can reach its end without returning a value, which this target does not allow"};
inline constexpr DiagnosticKind conformerNotPlain{"E41014", Severity::Error,
                                                  "'{}' holds a resource or an atomic, so it cannot be chosen at run "
                                                  "time as '{}'; use a generic, or a 'DescriptorHandle'"};
inline constexpr DiagnosticKind valueOfNone{"E41027", Severity::Error,
                                            "this 'Optional' is always 'none', so it has no value"};
inline constexpr DiagnosticKind atomicOnUnsharedMemory{
    "E41403", Severity::Error,
    "an atomic operation needs 'groupshared' memory, a writable buffer or a writable texture"};
inline constexpr DiagnosticKind atomicCopied{"E41403", Severity::Error,
                                             "an 'Atomic' cannot be copied; use its 'load()', or a '__ref' parameter"};
inline constexpr DiagnosticKind badMeshTopology{"E50060", Severity::Error,
                                                "on this target a mesh shader's topology is {}, not \"{}\""};
inline constexpr DiagnosticKind interfaceMayBeUnset{
    "E50101", Severity::Error, "'{}' may hold no value here, so its type is unknown; assign to it on every path"};
inline constexpr DiagnosticKind systemValueNotInWgsl{"E55202", Severity::Error, "WGSL has no '{}'"};
inline constexpr DiagnosticKind textureChosenAtRunTime{"E56004", Severity::Error,
                                                       "this target cannot choose between two textures or samplers at "
                                                       "run time; index an array of them, or branch around the use"};
inline constexpr DiagnosticKind meshOutputInParts{
    "E56104", Severity::Error, "Metal takes an element of a mesh output only whole; fill a local, and assign that"};

}  // namespace slanglens::diag
