#pragma once

#include "base/mapped_text.h"
#include "base/target.h"

namespace slanglens::emit {

/// With a `#line` wherever the source's lines do not simply follow each other.
MappedText withLineDirectives(const MappedText& code, const SourceManager& sources, Target target);

}  // namespace slanglens::emit
