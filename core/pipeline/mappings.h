// Gives every line of a view a source, where its printer knew none.
#pragma once

#include "base/mapped_text.h"
#include "ir/module.h"

namespace slanglens::pipeline {

/// A line with no source, such as an include or a blank one, gets that of the next line that has one.
void completeMappings(MappedText& text);
/// The reflection's JSON, in which the lines of a parameter or an entry point lead to its declaration.
MappedText mapReflection(std::string_view json, const ir::Module& module);

}  // namespace slanglens::pipeline
