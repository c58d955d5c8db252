// The attributes of the `playground` module, which say what the host is to make and to run.
#pragma once

#include <optional>
#include <span>

#include "ir/type.h"

namespace slanglens::server {

enum class Directive : uint8_t {
    Zeros,
    Random,
    Black,
    Black3D,
    BlackScreen,
    Url,
    Time,
    FrameNumber,
    Mouse,
    Key,
    Slider,
    Colour,
    Call,
    CallSizeOf,
    CallIndirect,
    Once,
};

/// By the name of its struct, with or without `Attribute`.
std::optional<Directive> directiveNamed(std::string_view name);

struct DirectiveArguments {
    /// Zero, or empty, for one that was left out.
    double number(size_t index) const { return index < all.size() ? all[index].value.real() : 0; }
    std::string text(size_t index) const { return index < all.size() ? all[index].text.str() : ""; }

    std::span<const ir::Annotation::Argument> all;
};

/// `annotations` may be null.
std::optional<DirectiveArguments> findDirective(const ir::Annotations* annotations, Directive directive);

}  // namespace slanglens::server
