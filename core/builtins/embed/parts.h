// Cuts the library's files into the parts that are loaded one by one.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "syntax/file_tokens.h"

namespace slanglens::builtins {

/// The names that make a part needed; see `Library`.
struct Keys {
    std::set<std::string> declared;
    std::set<std::string> extended;
    bool operator==(const Keys&) const = default;
};

struct Part {
    FileId file = FileId::None;
    Keys keys;
    std::vector<syntax::Token> tokens;
};

std::vector<Part> cutIntoParts(const std::vector<std::unique_ptr<syntax::ParsedFile>>& files);

}  // namespace slanglens::builtins
