// For the debug mode: what the source says of a type, beside the IR type that it became.
#pragma once

#include <map>

#include "ir/source_map.h"
#include "lower/context.h"

namespace slanglens::lower {

class SourceTypes {
public:
    explicit SourceTypes(Context& context) : context_(context) {}

    /// `type` has no generic parameters left.
    const ir::SourceType* of(sema::Type type, const ir::Type* lowered);

private:
    void addCases(ir::SourceType& result, sema::Type type);
    void addFields(ir::SourceType& result, sema::Type type);

    Context& context_;
    std::map<std::pair<sema::Type, const ir::Type*>, const ir::SourceType*> known_;
};

/// Adds the variables outside functions to the module's source map.
void describeGlobals(Context& context);

}  // namespace slanglens::lower
