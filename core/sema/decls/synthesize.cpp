// Synthesizes member-wise constructors and the members of `IDifferentiable`, with their checked bodies.
#include "sema/decls/synthesize.h"

#include <algorithm>

#include "base/diagnostics/slangc_faults.h"
#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/decls/made_syntax.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

/// Builds the checked tree of one function.
class BodyWriter {
public:
    explicit BodyWriter(Decl* function) : function_(function), arena_(function->unit->arena) {}

    Expr* node(ExprKind kind, Type type, const std::vector<const Expr*>& operands = {}, const Term* term = nullptr) {
        auto* expr = arena_.make<Expr>();
        expr->kind = kind;
        expr->range = function_->range;
        expr->type = type;
        expr->operands = arena_.copy(operands);
        expr->term = term;
        return expr;
    }

    const Expr* parameter(size_t index) {
        Decl* decl = parametersOf(function_)[index];
        Expr* expr = node(ExprKind::Local, typeOf(decl));
        expr->decl = decl;
        return expr;
    }

    const Expr* self() {
        Expr* expr = node(ExprKind::This, thisTypeOf(function_));
        expr->isMutable = true;
        return expr;
    }

    /// `field` may belong to a base of the value's type.
    const Expr* field(const Expr* value, Decl* field) {
        if (value->type->decl != field->parent) return this->field(base(value), field);
        const DeclRef ref = makeRef(field, value->type->arguments);
        Expr* expr = node(ExprKind::Field, typeOf(ref), {value}, ref);
        expr->isMutable = value->isMutable;
        return expr;
    }

    const Expr* base(const Expr* value) {
        Expr* expr = node(ExprKind::Base, baseStructOf(value->type), {value});
        expr->isMutable = value->isMutable;
        return expr;
    }

    void assign(const Expr* place, const Expr* value) {
        add(StmtKind::Expression, node(ExprKind::Assign, place->type, {place, value}));
    }

    void add(StmtKind kind, const Expr* expr) {
        auto* statement = arena_.make<Stmt>();
        statement->kind = kind;
        statement->range = function_->range;
        statement->expr = expr;
        statements_.push_back(statement);
    }

    void finish() {
        auto* block = arena_.make<Stmt>();
        block->range = function_->range;
        block->statements = arena_.copy(statements_);
        function_->body = arena_.make<Body>();
        function_->body->unit = function_->unit;
        function_->body->function = function_;
        function_->body->root = block;
    }

private:
    Decl* function_;
    Arena& arena_;
    std::vector<const Stmt*> statements_;
};

/// The fields that a member-wise constructor takes, those of the bases first.
void collectGivenFields(Type type, Visibility least, std::vector<DeclRef>& fields) {
    if (const Type base = baseStructOf(type)) collectGivenFields(base, least, fields);
    for (Decl* field : fieldsOf(type->decl)) {
        const bool isFixed =
            field->has(syntax::Modifier::Const) && field->syntax != nullptr && field->syntax->initializer != nullptr;
        const bool isBitField = field->syntax != nullptr && field->syntax->bitWidth != nullptr;
        if (!isFixed && !isBitField && visibilityOf(field) >= least) fields.push_back(makeRef(field, type->arguments));
    }
}

Decl* makeConstructor(Decl* structure, std::span<const DeclRef> fields) {
    Decl* constructor = declareMade(structure, DeclKind::Constructor, Name("__init"), structure->range);
    const Type self = thisTypeOf(structure);
    if (differentialOf(structure, self) != nullptr) addAttribute(constructor, AttributeKind::Differentiable);
    std::vector<Decl*> parameters;
    for (const DeclRef field : fields) {
        Decl* parameter =
            makeDecl(*structure->unit, DeclKind::Parameter, constructor, field->decl->name, field->decl->range);
        parameter->isSynthesized = true;
        parameter->index = static_cast<uint32_t>(parameters.size());
        setType(parameter, typeOf(field));
        stateOf(parameter).isNoDiff = isNoDiff(field->decl);
        parameters.push_back(parameter);
    }
    stateOf(constructor).parameters = structure->unit->arena.copy(parameters);

    BodyWriter writer(constructor);
    for (size_t index = 0; index < fields.size(); ++index) {
        writer.assign(writer.field(writer.self(), fields[index]->decl), writer.parameter(index));
    }
    writer.finish();
    return constructor;
}

bool inheritsWrittenConstructor(Type type) {
    const Type base = baseStructOf(type);
    return base != nullptr &&
           (containerOf(base->decl).find(Name("__init")) != nullptr || inheritsWrittenConstructor(base));
}

Type differentiableInterface(Program& program) { return selfRef(program.builtin(BuiltinType::IDifferentiable)); }

/// Null for a field that has no derivative. A pointer-like field has none in a value.
Type fieldDifferential(Decl* site, DeclRef field) {
    if (isNoDiff(field->decl)) return nullptr;
    const Type type = typeOf(field);
    if (type->hasError || findWitness(site, type, differentiableInterface(site->program())) == nullptr) return nullptr;
    return differentialOf(site, type);
}

/// `type.dzero()` or `type.dadd(operands)`.
const Expr* callOperation(BodyWriter& writer, Decl* standIn, Type type, Type result,
                          const std::vector<const Expr*>& operands) {
    const DeclRef operation = derivativeOperationOf(standIn, type, standIn->name.text());
    if (operation == nullptr) return writer.node(ExprKind::Zero, result);
    return writer.node(ExprKind::Call, result, operands, operation);
}

/// Applies the operation to each field of the `Differential`, through the type of the field that it is for.
const Expr* applyByField(BodyWriter& writer, Decl* standIn, Type primal, Type differential,
                         const std::vector<const Expr*>& operands) {
    std::vector<const Expr*> parts;
    std::vector<const Expr*> inner(operands.size());
    if (const Type base = baseStructOf(differential)) {
        std::ranges::transform(operands, inner.begin(), [&](const Expr* operand) { return writer.base(operand); });
        const Type primalBase = baseStructOf(primal);
        const bool isPaired = primalBase != nullptr && differentialOf(standIn, primalBase) == base;
        parts.push_back(callOperation(writer, standIn, isPaired ? primalBase : base, base, inner));
    }
    HashMap<Decl*, Decl*> origins;
    for (Decl* field : differential->decl->isSynthesized ? Decls() : fieldsOf(primal->decl))
        origins[derivativeFieldOf(field)] = field;
    for (Decl* field : fieldsOf(differential->decl)) {
        std::ranges::transform(operands, inner.begin(),
                               [&](const Expr* operand) { return writer.field(operand, field); });
        const Type type = typeOf(makeRef(field, differential->arguments));
        Decl* origin = field->parent == primal->decl ? field : stateOf(field).origin;
        if (const auto written = origins.find(field); written != origins.end()) origin = written->second;
        const bool hasOrigin = origin != nullptr && origin->parent == primal->decl;
        const Type source = hasOrigin ? typeOf(makeRef(origin, primal->arguments)) : type;
        const Type produced = differentialOf(standIn, source);
        const bool isActive = !isNoDiff(field) && produced != nullptr &&
                              isSame(applyEqualities(standIn, produced), applyEqualities(standIn, type));
        parts.push_back(isActive ? callOperation(writer, standIn, source, type, inner)
                                 : writer.node(ExprKind::Zero, type));
    }
    return writer.node(ExprKind::Aggregate, differential, parts);
}

bool carriesDerivative(Decl* site, Type self, Decl* variable) {
    return !isNoDiff(variable) && findWitness(site, typeOf(makeRef(variable, self->arguments)),
                                              differentiableInterface(site->program())) != nullptr;
}

/// For a struct that is its own `Differential`, slangc's `dzero` and `dadd` assign to every variable in it.
void checkAssignedMembers(const Claim& claim) {
    Decl* site = claim.owner();
    if (site != claim.self->decl || isInLibrary(site)) return;
    for (Decl* member : membersOf(site)) {
        if (member->kind != DeclKind::Variable || member->syntax == nullptr) continue;
        const bool isConstant = member->has(syntax::Modifier::Const);
        if ((isConstant || isStatic(member)) && carriesDerivative(site, claim.self, member)) {
            diagnosticsOf(site).report(
                member->range, isConstant ? diag::constantWithDerivative : diag::slangcOverwritesStatic, member->name);
        }
    }
}

}  // namespace

Decls synthesizedConstructorsOf(Decl* decl) {
    if (decl->kind != DeclKind::Struct || isClosure(decl) || isLinkTime(decl)) return {};
    Container& container = containerOf(decl);
    if (container.constructors) return *container.constructors;
    const bool isOpaque = isInLibrary(decl) && container.fields.empty();
    if (isOpaque || container.find(Name("__init")) != nullptr) return *(container.constructors = Decls());
    // A field whose type is still being resolved has asked, as in `static let x = S(1)` or `int a[S(1).n]`.
    const auto isOpen = [](Decl* field) { return runsInto(field->program(), stateOf(field).type.openAt); };
    if (std::ranges::any_of(container.fields, isOpen)) return {};

    container.constructors = Decls();
    std::vector<Decl*> made;
    if (!inheritsWrittenConstructor(thisTypeOf(decl))) {
        // It takes the fields that are as visible as the struct itself.
        std::vector<DeclRef> fields;
        collectGivenFields(thisTypeOf(decl), visibilityOf(decl), fields);
        const auto hasInitializer = [](DeclRef field) {
            return field->decl->syntax != nullptr && field->decl->syntax->initializer != nullptr;
        };
        size_t least = fields.size();
        while (least > 0 && hasInitializer(fields[least - 1])) --least;
        // Their sizes add up to a square. A longer call that leaves fields out is read as an initializer list.
        constexpr size_t mostOptionalFields = 64;
        for (size_t count = fields.size() + 1; count-- > least;) {
            if (count == fields.size() || count <= least + mostOptionalFields)
                made.push_back(makeConstructor(decl, std::span(fields).first(count)));
        }
    }
    return *(container.constructors = decl->unit->arena.copy(made));
}

Type synthesizeDifferential(const Claim& claim) {
    const Type self = claim.self;
    const bool isEnum = isRefTo(self, DeclKind::Enum);
    if (!isEnum && (!isRefTo(self, DeclKind::Struct) || self->decl->builtin == BuiltinType::Scalar)) return nullptr;
    Decl* site = claim.owner();
    const Type base = baseStructOf(self);
    const Type baseDifferential = base != nullptr ? differentialOf(site, base) : nullptr;
    bool isOwnDifferential = !isEnum && base == baseDifferential;
    std::vector<std::pair<Decl*, Type>> fields;
    for (Decl* field : fieldsOf(self->decl)) {
        const DeclRef ref = makeRef(field, self->arguments);
        const Type differential = fieldDifferential(site, ref);
        isOwnDifferential = isOwnDifferential && differential != nullptr && isSame(differential, typeOf(ref));
        if (differential != nullptr) fields.emplace_back(field, differential);
    }
    // slangc counts a static member that has no derivative too, though it gives the new type no field for it.
    const auto isPlainStatic = [&](Decl* member) {
        return member->kind == DeclKind::Variable && isStatic(member) && !carriesDerivative(site, self, member);
    };
    if (isOwnDifferential && (isInLibrary(self->decl) || std::ranges::none_of(membersOf(self->decl), isPlainStatic)))
        return self;

    Decl* structure = declareMade(site, DeclKind::Struct, Name("Differential"), site->range);
    for (const auto& [field, type] : fields) {
        Decl* added = addField(structure, field->name, type);
        added->range = field->range;
        stateOf(added).origin = field;
    }
    if (baseDifferential != nullptr) addBase(structure, baseDifferential);
    addBase(structure, differentiableInterface(site->program()));
    return selfRef(structure);
}

bool synthesizeDerivativeOperation(const Claim& claim, Decl* standIn) {
    const Type differential = typeOf(standIn);
    if (differential->hasError) return true;
    BodyWriter writer(standIn);
    std::vector<const Expr*> operands;
    for (size_t index = 0; index < parametersOf(standIn).size(); ++index) operands.push_back(writer.parameter(index));

    const bool isOwn = isSame(differential, claim.self);
    const bool isMadeHere = differential->kind == TermKind::Ref && differential->decl->isSynthesized &&
                            differential->decl->parent == claim.owner();
    const Expr* result = nullptr;
    if (isOwn && scalarKindOf(componentType(differential))) {
        Expr* numeric = writer.node(operands.empty() ? ExprKind::Zero : ExprKind::Binary, differential, operands);
        numeric->op = static_cast<uint8_t>(BinaryOp::Add);
        result = numeric;
    } else if ((isOwn || isMadeHere) && isRefTo(differential, DeclKind::Struct)) {
        if (isOwn && operands.empty()) checkAssignedMembers(claim);
        result = applyByField(writer, standIn, claim.self, differential, operands);
    } else if (!isOwn) {
        const Type second = differentialOf(standIn, differential);
        const bool isClosed = second != nullptr && isSame(second, differential);
        const bool isStruct = isRefTo(differential, DeclKind::Struct) && isRefTo(claim.self, DeclKind::Struct);
        if (!isClosed && !isStruct) return second == nullptr;
        result = isClosed ? callOperation(writer, standIn, differential, differential, operands)
                          : applyByField(writer, standIn, claim.self, differential, operands);
    } else {
        return false;
    }
    writer.add(StmtKind::Return, result);
    writer.finish();
    return true;
}

}  // namespace slanglens::sema
