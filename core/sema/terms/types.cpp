#include "sema/types.h"

#include <array>

#include "sema/program.h"

namespace slanglens::sema {

Type errorType(Program& program) { return intern(program, TermKind::Error, nullptr, {}); }

Type builtinType(Program& program, BuiltinType which, Terms arguments) {
    Decl* decl = program.builtin(which);
    if (decl == nullptr)
        throw InternalError(fmt::format("the library lacks built-in type {}", static_cast<int>(which)));
    return makeRef(decl, arguments);
}

Type voidType(Program& program) { return builtinType(program, BuiltinType::Void); }

Type scalarType(Program& program, ScalarKind kind) { return intern(program, TermKind::Ref, program.scalar(kind), {}); }

Type vectorType(Program& program, Type element, const Term* count) {
    return builtinType(program, BuiltinType::Vector, std::array{element, count});
}

Type matrixType(Program& program, Type element, const Term* rows, const Term* columns) {
    return builtinType(program, BuiltinType::Matrix, std::array{element, rows, columns, makeInteger(program, 0)});
}

Type arrayType(Program& program, Type element, const Term* length) {
    if (length == nullptr) length = intern(program, TermKind::Unsized, nullptr, {});
    return builtinType(program, BuiltinType::Array, std::array{element, length});
}

Type tupleType(Program& program, Terms elements) {
    return builtinType(program, BuiltinType::Tuple, std::array{makeTerm(program, TermKind::Pack, elements)});
}

std::optional<ScalarKind> scalarKindOf(Type type) {
    if (!is(type, BuiltinType::Scalar)) return std::nullopt;
    return type->decl->scalar;
}

Type componentType(Type type) {
    return is(type, BuiltinType::Vector) || is(type, BuiltinType::Matrix) ? (*type)[0] : type;
}

Type withComponent(Program& program, Type shape, Type component) {
    if (is(shape, BuiltinType::Vector)) return vectorType(program, component, (*shape)[1]);
    return is(shape, BuiltinType::Matrix) ? matrixType(program, component, (*shape)[1], (*shape)[2]) : component;
}

std::optional<int64_t> integerValue(const Term* term) {
    if (term == nullptr || term->kind != TermKind::Constant || isFloat(term->value.kind)) return std::nullopt;
    return term->value.payload;
}

}  // namespace slanglens::sema
