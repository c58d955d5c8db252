// The IR from its text, so that a test can give a pass just the code that it is about.
#pragma once

#include <stdexcept>
#include <string_view>

#include "ir/module.h"

namespace slanglens::ir {

/// Its message starts with the number of the line.
struct ParseError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Adds to the module what `printExactly` wrote. A line that starts with `//` is a comment. It does not verify.
void parse(std::string_view text, Module& module);

}  // namespace slanglens::ir
