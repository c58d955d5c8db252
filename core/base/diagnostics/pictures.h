// Diagnostics of pictures, and of what a run is given.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind nothingToDraw{
    "L8301", Severity::Error,
    "{}; a picture needs a fragment entry point, a compute entry point that writes a 2D texture, or a function of a "
    "'float2'"};
inline constexpr DiagnosticKind chooseWhatToDraw{"L8302", Severity::Error,
                                                 "several things in this file can be drawn; choose one of {}"};
inline constexpr DiagnosticKind noCoordinate{"L8303", Severity::Error,
                                             "'{}' has no 'float2' parameter to take the pixel's coordinate"};
inline constexpr DiagnosticKind noColour{"L8304", Severity::Error,
                                         "'{}' gives no number or vector that can be shown as a colour"};
inline constexpr DiagnosticKind noDerivativeImage{
    "L8305", Severity::Error,
    "'{}' has no derivative image; that needs a [Differentiable] function that returns one to four floats and has no "
    "'out' parameter"};
inline constexpr DiagnosticKind noSuchScalar{"L8306", Severity::Error,
                                             "'{}' has no derivative by '{}'; choose one of {}"};
inline constexpr DiagnosticKind badDirective{"L8307", Severity::Error, "this playground attribute cannot be met: {}"};
inline constexpr DiagnosticKind textureNotGiven{"L8308", Severity::Warning,
                                                "no file was given for the texture '{}', so it holds {}"};
inline constexpr DiagnosticKind defaultNotPlain{
    "L8309", Severity::Warning, "the default of '{}' is not made of plain numbers, so it is zero unless it is set"};
inline constexpr DiagnosticKind pixelsNotFinite{"L8310", Severity::Warning,
                                                "the picture has NaN or infinity in {}, first at ({}, {})"};
inline constexpr DiagnosticKind derivativeImageDiffers{
    "L8311", Severity::Warning,
    "the {} derivative by '{}' differs from finite differences in {}; at ({}, {}) it is {:g}, and they give {:g}"};
inline constexpr DiagnosticKind devicePrintsNothing{"L8312", Severity::Warning,
                                                    "what this prints is not shown with '--device vulkan'"};
inline constexpr DiagnosticKind deviceBufferUnsized{
    "L8313", Severity::Warning,
    "a buffer cannot grow on a device, so '{}' ends after its last element that is not zero; give its length, as in "
    "--buffer {}=zeros:64"};

}  // namespace slanglens::diag
