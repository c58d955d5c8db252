// What the code before a cursor leads one to expect there.
#pragma once

#include <string>

#include "server/features/support/cursor.h"

namespace slanglens::server {

struct Expectation {
    enum class Kind : uint8_t {
        /// A name that the user is making up.
        NewName,
        /// The start of a declaration outside types and bodies, of a member, or of a parameter.
        Global,
        Member,
        Parameter,
        Accessor,
        Type,
        /// A base or a bound, or else a type.
        Base,
        Statement,
        Value,
    };
    Kind kind = Kind::Value;
    /// The type of the value, as text because a term may not outlive the check that found it. It may be empty.
    std::string type;
    /// Set when that type is an enum.
    sema::Decl* enumeration = nullptr;
    /// That of the parameter which takes the value.
    Name name;
};

Expectation expectationAt(const Document& document, const Cursor& cursor);

}  // namespace slanglens::server
