// What the languages of the C family share in types and expressions. A target overrides where it differs.
#pragma once

#include <array>
#include <optional>

#include "emit/text/output.h"
#include "emit/text/temporaries.h"

namespace slanglens::emit {

enum class Precedence : uint8_t { Loose, Sum, Product, Prefix, Primary };

/// An expression. Loose ones get parentheses inside any operator, since the targets rank those differently.
struct Text {
    std::string text;
    Precedence precedence = Precedence::Primary;

    Text(std::string content = {}, Precedence binding = Precedence::Primary)
        : text(std::move(content)), precedence(binding) {}
    std::string at(Precedence needed) const { return precedence < needed ? "(" + text + ")" : text; }
    std::string primary() const { return at(Precedence::Primary); }
};

/// The values and names of the function that is being printed.
struct Locals {
    const ir::Function* function = nullptr;
    const Temporaries* temporaries = nullptr;
    NameScope scope;
    HashMap<const ir::Inst*, std::string> names;
    /// The names of the `precise` variables.
    HashSet<std::string> precise;
};

/// A comment above a group of statements, and the source that it speaks of.
struct Heading {
    std::string text;
    SourceRange range;
};

class Dialect {
public:
    Dialect(ir::Module& module, Diagnostics& diagnostics, std::string_view language, std::string_view reservedWords);
    Dialect(const Dialect&) = delete;
    Dialect& operator=(const Dialect&) = delete;
    virtual ~Dialect() = default;

    Output output;
    Locals locals;

    // Types.
    /// Declares the type first where it needs that.
    virtual std::string typeName(const ir::Type* type) = 0;
    virtual std::string declarator(const ir::Type* type, const std::string& name) {
        return typeName(type) + " " + name;
    }
    virtual std::string fieldDeclaration(const ir::Field& field, const std::string& name) {
        return declarator(field.type, name) + ";";
    }
    std::string structName(const ir::Type* type);
    /// What goes between `struct` and its name.
    virtual std::string structAttributes(const ir::Type*) { return {}; }
    virtual std::string fieldName(const ir::Type* type, size_t index);

    // Declarations.
    virtual void declareGlobal(const ir::Inst* global) = 0;
    /// Called last, when every type has been named.
    virtual void finishDeclarations() {}
    /// The parameter by which callees receive a global that the target cannot keep at file scope, or nothing.
    virtual std::string passedGlobal(const ir::Inst*) { return {}; }
    virtual std::string parameter(const ir::Inst* parameter) = 0;
    /// The lines before the brace.
    virtual std::string signature(const ir::Function* function, std::vector<std::string> parameters) = 0;
    /// The first statements of a function, and what to print after it.
    virtual std::vector<std::string> prologue(const ir::Function*) { return {}; }
    virtual std::string epilogue(const ir::Function*) { return {}; }
    /// Without its semicolon; `initial` may be empty.
    virtual std::string local(const ir::Type* type, const std::string& name, const std::string& initial,
                              bool isMutable);
    /// What goes in front of a loop or a branch, such as `[unroll] `.
    virtual std::string controlHints(const ir::Inst*) { return {}; }
    virtual const Heading* headingOf(const ir::Inst*) { return nullptr; }
    virtual Text label(const ir::Inst* choice, int64_t value) {
        return literal(Scalar::ofInteger(choice->operand(0)->type->scalar, value));
    }
    /// What a `return` with no operand gives.
    virtual std::string implicitResult() { return {}; }
    virtual Demands demandsOf(const ir::Inst* inst);
    /// Whether this arithmetic can be written as `+=` or its kin.
    virtual bool hasCompound(const ir::Inst* operation) { return operation->type->kind <= ir::TypeKind::Vector; }

    // Expressions.
    virtual Text literal(Scalar value) = 0;
    /// A Zero or an Undefined that is not a scalar.
    virtual Text zero(const ir::Type* type) = 0;
    /// Computes the value; for an instruction with none it is a statement, without the semicolon.
    virtual Text operation(const ir::Inst* inst);
    /// The l-value that a pointer leads to.
    virtual Text place(const ir::Inst* address);
    /// A place as a value, which can be kept, converted and compared.
    virtual Text pointerTo(const ir::Inst* address);
    /// The statement for a Store that is not a plain assignment, or nothing.
    virtual std::string store(const ir::Inst*, const std::string&) { return {}; }
    /// An `out`, `inout` or `__ref` argument.
    virtual std::string reference(const ir::Inst* address) { return place(address).text; }
    /// By its name where it has one.
    virtual Text value(const ir::Inst* inst);
    const std::string& nameOf(const ir::Inst* inst);
    std::string functionName(const ir::Function* function) { return output.nameOf(function, function->name.text()); }
    /// The globals that the function or its callees use, in the module's order.
    const std::vector<const ir::Inst*>& globalsOf(const ir::Function* function);

    /// Fills in `$0`, `$T0` and `$TR`. A bare name is called with all operands, and `.name` on the first.
    Text spell(std::string_view pattern, const ir::Inst* inst);
    std::vector<std::string> values(ir::Insts insts);
    /// The arguments of a Construct's or a Splat's constructor.
    std::vector<std::string> parts(const ir::Inst* inst);
    std::string operand(const ir::Inst* inst, size_t index) { return value(inst->operand(index)).text; }
    /// Components of a vector; a scalar counts as its own first.
    std::string components(const ir::Inst* vector, uint32_t first, uint32_t count);

protected:
    virtual std::string arrayLength(const ir::Type* array);
    /// As in C, with an array's lengths after the name; with no name, it is the array's type.
    std::string bracketed(const ir::Type* type, const std::string& name = {});
    /// The target of a pointer. A struct that leads back to one that is being declared is only named, and follows it.
    std::string pointeeName(const ir::Type* type);
    /// A FieldAddress in a language that has `p->field`.
    Text fieldThroughArrow(const ir::Inst* address);
    /// With the target's suffix, and as `fromBits` spells it when it is not finite.
    static Text number(Scalar value, std::string_view suffix, std::string_view fromBits);
    /// An operator's operands. One that spreads a scalar over a vector is that scalar, since operators do so too.
    std::array<const ir::Inst*, 2> sidesOf(const ir::Inst* inst) const;
    Text infix(const ir::Inst* inst, std::string_view symbol);
    Text call(const ir::Inst* inst);

private:
    std::string placeholder(std::string_view& rest, const ir::Inst* inst, bool standsAlone);

    std::unordered_map<const ir::Type*, std::vector<std::string>> fieldNames_;
    std::unordered_map<const ir::Function*, std::vector<const ir::Inst*>> usedGlobals_;
    std::vector<const ir::Type*> openStructs_;
    std::vector<const ir::Type*> postponedStructs_;
    NameScope reserved_;
};

/// Prints the globals and functions of the dialect's module.
MappedText printModule(Dialect& dialect);

}  // namespace slanglens::emit
