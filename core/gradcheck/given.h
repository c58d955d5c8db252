// The inputs for which the user has given values, in place of seeded ones.
#pragma once

#include <optional>

#include "gradcheck/gradcheck.h"
#include "interp/bindings.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

struct Given {
    /// Some scalars of a uniform, or else of a parameter.
    struct Part {
        std::optional<std::string> uniform;
        size_t parameter = 0;
        size_t first = 0;
        std::vector<double> numbers = {};
    };
    /// A field comes after its struct.
    std::vector<Part> parts;
    /// Whole elements, as `Memory` holds them.
    std::map<std::string, std::vector<double>> buffers;
    /// Only its textures and samplers count.
    interp::Bindings bindings;
    std::vector<std::string> assumptions;
};

/// Without `withArguments`, the numbers in the function's parameters stay seeded.
Given findGiven(ir::Module& module, const ir::Function* function, bool withArguments, const Supplier& supply);

}  // namespace slanglens::gradcheck
