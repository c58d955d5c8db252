// A value that a run gave, by its parts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/type.h"
#include "sema/term.h"

namespace slanglens::eval {

/// It refers to no type, so it outlasts its module.
struct Value {
    /// Nothing is `void`, `none` or a resource. A List is a vector, a matrix by rows, an array or a tuple.
    enum class Kind : uint8_t { Nothing, Number, List, Struct };
    Kind kind = Kind::Nothing;
    /// Of the field or the parameter that holds it.
    std::string name = {};
    /// What Slang writes for it: a vector's or a matrix's type, an enum's case, `none`. It may be empty.
    std::string spelling = {};
    /// Of a struct or an enum.
    std::string type = {};
    /// The `Optional` type that holds it, or that `none` has.
    std::string optional = {};
    /// Of a struct: no constructor takes just its fields.
    bool needsCast = false;
    Scalar number = {};
    std::vector<Value> parts = {};
};

/// Takes its scalars from the front of the list, in the engine's order.
Value takeValue(const ir::Type* type, std::span<const Scalar>& scalars);
/// Adds what the IR does not hold: the cases of enums, and which structs need a cast.
void nameCases(Value& value, sema::Type type);

struct Leaf {
    /// Such as `.origin.x` or `[2]`; empty for the whole.
    std::string path;
    Scalar number;
};
std::vector<Leaf> leavesOf(const Value& value);

/// For people: `{ origin: (0, 1.5), steps: [1, 2] }`.
std::string toText(const Value& value);
/// As Slang that converts to the value's type, with floats rounded to so many digits, or exact for 0.
std::string toSlang(const Value& value, int digits = 0);
/// Exact, and each number has its type, so that an argument picks the right overload.
std::string toTypedSlang(const Value& value);

}  // namespace slanglens::eval
