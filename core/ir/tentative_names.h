// A view names the values that the source leaves unnamed. Such a name gives way to any from the source.
#pragma once

#include "ir/inst.h"

namespace slanglens::ir {

/// No name of the source has it, and it stays in a name that differentiation adds to.
inline constexpr char tentativeMark = '~';

inline bool isTentative(Name name) { return name.text().find(tentativeMark) != std::string_view::npos; }

/// Names a value that is computed in a function, unless it has a name that is as good.
inline void offerName(Inst* value, Name name) {
    if (value->parent == nullptr || name.empty() || isNamedByText(value->op)) return;
    if (value->name.empty() || (isTentative(value->name) && !isTentative(name))) value->name = name;
}

}  // namespace slanglens::ir
