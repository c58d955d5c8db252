// What a function's code can name besides variables: generic parameters, and the members of its type.
#pragma once

#include "server/dap/scope.h"

namespace slanglens::server::dap {

class Surroundings {
public:
    Surroundings(std::span<sema::Module* const> modules, const ir::SourceFunction& function);

    /// The same expression, as it is written outside the function and its type.
    std::string spelledOut(const Phrase& phrase, Scope& variables) const;

    /// The namespace or the module around it. Null when it is in no file.
    sema::Decl* scope = nullptr;

private:
    std::map<std::string, std::string, std::less<>> spellings_;
};

}  // namespace slanglens::server::dap
