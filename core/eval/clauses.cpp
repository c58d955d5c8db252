#include "eval/clauses.h"

#include <algorithm>

#include "base/diagnostics/examples.h"
#include "interp/tensors.h"
#include "layout/type_layout.h"
#include "lower/lower.h"
#include "sema/conformance.h"
#include "sema/decls/declare.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/statements.h"
#include "sema/exprs/variables.h"
#include "sema/flow/checks.h"
#include "sema/flow/walk.h"

namespace slanglens::eval {
namespace {

using namespace sema;
using Written = syntax::ExprKind;

/// A buffer, a texture or a pointer, or what has one in it. Only the host can give it.
bool holdsMemory(const ir::Type* type) {
    type = layout::innermostElement(type);
    return type->is(ir::TypeKind::Pointer) || (type->is(ir::TypeKind::Opaque) && !type->is(ir::OpaqueKind::CoopVec)) ||
           std::ranges::any_of(type->fields, [](const ir::Field& field) { return holdsMemory(field.type); });
}

/// A struct that pairs a tensor with its gradients counts as that tensor.
bool isTensor(const ir::Type* type) {
    return interp::tensorFieldsOf(type) != nullptr ||
           (type->fields.size() > 1 && interp::tensorFieldsOf(type->part(0)) != nullptr &&
            type->fields[0].name.text().ends_with("primal"));
}

const syntax::Expr* rootOf(const syntax::Expr* path) {
    while (path->kind == Written::Member || path->kind == Written::StaticMember || path->kind == Written::Index)
        path = path->operands[0];
    return path;
}

const Expr* rootOf(const Expr* place) {
    while (!place->operands.empty()) place = place->operands[0];
    return place;
}

/// As the engine names an input. Empty for any other place.
std::string nameOf(Program& program, const Expr* place) {
    if (place->kind == ExprKind::Local) return place->decl->name.str();
    if (place->kind == ExprKind::Global) return place->term->decl->name.str();
    const std::string outer = place->operands.empty() ? "" : nameOf(program, place->operands[0]);
    if (outer.empty() || place->kind == ExprKind::Dereference) return outer;
    if (place->kind == ExprKind::Field) return outer + "." + place->term->decl->name.str();
    if (place->kind == ExprKind::Swizzle && place->indices.size() == 1 &&
        is(place->operands[0]->type, BuiltinType::Vector))
        return fmt::format("{}[{}]", outer, place->indices[0]);
    const Term* index = place->kind == ExprKind::Index ? foldConstant(program, place->operands[1]) : nullptr;
    return index != nullptr && integerValue(index) ? fmt::format("{}[{}]", outer, index->value.integer()) : "";
}

class ClauseChecker {
public:
    ClauseChecker(exprs::Context& context, const Clauses& clauses, Expression& expression)
        : context_(context), clauses_(clauses), expression_(expression), function_(expression.function) {
        findArguments(clauses.value);
        if (clauses.expected != nullptr) findArguments(clauses.expected);
    }

    void run(std::span<const Local> locals) {
        for (const Local& local : locals) {
            if (local.type.empty()) continue;
            const syntax::Expr* type =
                syntax::parseExpression(local.type, context_.unit.arena, context_.unit.diagnostics);
            declare(Name(local.name), exprs::checkTypeName(context_, type), function_->range);
        }
        for (const syntax::Expr* item : clauses_.items) checkItem(*item);
        for (const Argument& argument : arguments_) declareUnstated(argument, locals);
        const Expr* value = expression_.value = exprs::checkValue(context_, clauses_.value);
        if (value->type->kind == TermKind::Function || is(value->type, BuiltinType::String) ||
            is(value->type, BuiltinType::NativeString))
            context_.report(value->range, diag::badExpression, "a function or a string has no value to show");
        if (clauses_.expected != nullptr) expression_.expected = checkExpected(value->type);
        if (clauses_.tolerance != nullptr)
            expression_.tolerance = exprs::coerce(context_, exprs::check(context_, clauses_.tolerance),
                                                  context_.scalar(ScalarKind::Double));
        for (const Expr* whole : {value, expression_.expected}) inspect(whole);
        for (const Expr* assignment : expression_.assignments) inspect(assignment);
        for (const Input& input : expression_.inputs) inspect(input.value);
        flow::forEachExpr(value, [&](const Expr& expr) { noteOutputs(expr); });
        for (const Decl* variable : variables_) requireUse(variable);
    }

private:
    /// A plain name among the arguments of a call.
    struct Argument {
        const syntax::Expr* call;
        size_t index;

        const syntax::Expr& name() const { return *call->operands[index + 1]; }
    };

    void findArguments(const syntax::Expr* expr) {
        for (size_t index = 0; index < expr->operands.size(); ++index) {
            if (expr->kind == Written::Call && index > 0 && expr->operands[index]->kind == Written::Identifier)
                arguments_.push_back({expr, index - 1});
            findArguments(expr->operands[index]);
        }
    }

    const ir::Type* lowered(Type type) {
        if (!types_) types_.emplace();
        return lower::lowerType(*types_, function_, type);
    }

    bool isBound(Type type) {
        const ir::Type* found = lowered(type);
        return found != nullptr && holdsMemory(found);
    }

    /// Otherwise the name is free, even if a function has it.
    bool isValue(Name name) const {
        return std::ranges::any_of(lookup(function_, name), [](const Found& found) {
            const bool isField = sema::isField(found.decl) && found.through == nullptr;
            return !isCallable(found.decl) && !isField;
        });
    }

    Decl* declare(Name name, Type type, SourceRange range, Direction direction = Direction::In) {
        return addParameter(function_, {name, withoutNoDiff(type), direction, true}, range);
    }

    /// The parameter's type, with `float` for each generic type that the call does not write.
    Type withFloats(Decl* parameter, const Found& found) const {
        std::vector<const Term*> arguments(found.outerArguments.begin(), found.outerArguments.end());
        for (const Decl* generic : genericParameters(found.decl).subspan(arguments.size()))
            arguments.push_back(generic->kind == DeclKind::TypeParameter ? context_.scalar(ScalarKind::Float)
                                                                         : nullptr);
        if (completeArguments(function_, found.decl, arguments) != nullptr) return typeOf(parameter);
        return substitute(context_.program, typeOf(parameter), arguments);
    }

    /// What all the overloads that can take the call have there.
    std::optional<SignatureParameter> parameterFor(const Argument& argument, bool guesses) {
        Unit& unit = context_.unit;
        const size_t reported = unit.diagnostics.size();
        const size_t referred = unit.references.size();
        const LookupResult candidates = checkCallableName(function_, argument.call->operands[0]);
        unit.diagnostics.truncate(reported);
        unit.references.resize(referred);
        std::optional<SignatureParameter> agreed;
        const size_t count = argument.call->operands.size() - 1;
        for (const Found& found : candidates) {
            const Decls parameters = isCallable(found.decl) ? parametersOf(found.decl) : Decls();
            const auto isOptional = [](const Decl* each) { return each->syntax && each->syntax->initializer; };
            const bool isDerivative = argument.call->operands[0]->kind == Written::Keyword;
            if (argument.index >= parameters.size() || (count > parameters.size() && !isDerivative) ||
                (count < parameters.size() && !isOptional(parameters[count])))
                continue;
            Decl* parameter = parameters[argument.index];
            Type type = withoutNoDiff(substitute(context_.program, typeOf(parameter), found.outerArguments));
            if (type->hasParameters && guesses) type = withFloats(parameter, found);
            if (type->hasParameters || (isDerivative && !isBound(type))) continue;
            if (agreed && isInLibrary(found.decl)) continue;
            if (agreed && agreed->type != type) return {};
            agreed = {parameter->name, type, signatureOf(selfRef(found.decl)).parameters[argument.index].direction};
        }
        return agreed;
    }

    Type typeFor(const syntax::Expr& item) {
        const syntax::Expr* name = rootOf(item.operands[0]);
        const syntax::Expr* value = item.operands[1];
        const bool hasOwnType =
            name == item.operands[0] && value->kind != Written::InitializerList && value->kind != Written::String;
        Type own = nullptr;
        if (hasOwnType) {
            const exprs::Trial trial(context_);
            own = exprs::checkValue(context_, value)->type;
        }
        // That reports it.
        if (own != nullptr && own->hasError) return exprs::checkValue(context_, value)->type;
        for (const Argument& argument : arguments_) {
            const auto parameter = argument.name().name == name->name ? parameterFor(argument, !own) : std::nullopt;
            if (parameter && (own == nullptr || parameter->direction != Direction::In || isBound(parameter->type)))
                return parameter->type;
        }
        if (own != nullptr) return own;
        return context_
            .fail(name->range, diag::badWhere,
                  fmt::format("'{}' is not declared, and no parameter that it is passed to gives it one type",
                              name->name))
            ->type;
    }

    void checkItem(const syntax::Expr& item) {
        if (item.kind != Written::Assign || item.name != "=") {
            if (!exprs::check(context_, &item).isError())
                context_.report(item.range, diag::badWhere, "write it as NAME = VALUE");
            return;
        }
        const syntax::Expr* name = rootOf(item.operands[0]);
        if (name->kind == Written::Identifier && !isValue(name->name)) {
            const Type type = typeFor(item);
            Decl* variable = declare(name->name, type, name->nameRange, isBound(type) ? Direction::In : Direction::Out);
            context_.refer(Reference::Role::Declaration, name->nameRange, variable, nullptr, type);
            if (type->hasError) return;
            variables_.push_back(variable);
        }
        const Expr* root = nullptr;
        {
            const exprs::Trial trial(context_);
            root = rootOf(exprs::checkValue(context_, item.operands[0]));
        }
        if (root->kind == ExprKind::Global ? isShaderParameter(root->term->decl)
                                           : root->kind == ExprKind::Local && isBound(root->type)) {
            checkInput(item);
        } else {
            expression_.assignments.push_back(exprs::checkValue(context_, &item));
        }
    }

    /// A misspelt uniform would otherwise leave the real one at zero.
    void requireUse(const Decl* variable) {
        const auto isUse = [&](const Reference& reference) {
            const auto isTarget = [&](const syntax::Expr* item) {
                return item->kind == Written::Assign && rootOf(item->operands[0])->nameRange == reference.range;
            };
            return reference.decl == variable && std::ranges::none_of(clauses_.items, isTarget);
        };
        if (!context_.unit.diagnostics.hasErrors() && std::ranges::none_of(context_.unit.references, isUse))
            context_.report(variable->range, diag::badWhere,
                            fmt::format("'{}' is not declared, and the expression does not use it", variable->name));
    }

    void checkInput(const syntax::Expr& item) {
        const Expr* place = exprs::checkValue(context_, item.operands[0]);
        const syntax::Expr* value = item.operands[1];
        Input input{nameOf(context_.program, place), item.range};
        const auto refuse = [&](const std::string& why) { context_.report(place->range, diag::badWhere, why); };
        Type type = withoutNoDiff(place->type);
        if (is(type, BuiltinType::DescriptorHandle) || is(type, BuiltinType::ConstantBuffer) ||
            is(type, BuiltinType::ParameterBlock))
            type = (*type)[0];
        const ir::Type* shape = lowered(type);
        if (type->hasError) return;
        if (shape == nullptr || input.name.empty())
            return refuse("name a uniform, a buffer or a texture, or one part of a uniform");
        if (std::ranges::count(expression_.inputs, input.name, &Input::name) > 0)
            return refuse(fmt::format("'{}' is given twice", input.name));
        if (value->kind == Written::String) {
            input.file = value->name.str();
        } else if (!holdsMemory(shape) || shape->is(ir::OpaqueKind::Texture)) {
            input.value = exprs::coerceInitializer(context_, exprs::check(context_, value),
                                                   holdsMemory(shape) ? (*type)[0] : type);
        } else if (!isTensor(shape) && !shape->is(ir::TypeKind::Pointer) && !layout::isStructuredBuffer(shape) &&
                   !layout::isByteAddressBuffer(shape)) {
            return refuse(fmt::format("'{}' is no buffer; give what is in it by name, if anything", toString(type)));
        } else if (value->kind != Written::InitializerList) {
            return refuse(fmt::format("'{}' takes its elements in braces, or a file's name in quotes", input.name));
        } else {
            checkElements(value, type, shape, input);
        }
        expression_.inputs.push_back(std::move(input));
    }

    /// A tensor has a level of braces for each dimension. Returns false when its rows differ in length.
    static bool flatten(const syntax::Expr* list, size_t depth, std::vector<uint32_t>& sizes,
                        std::vector<const syntax::Expr*>& elements) {
        if (list->kind != Written::InitializerList) {
            elements.push_back(list);
            return depth == sizes.size();
        }
        if (depth == sizes.size() && elements.empty()) sizes.push_back(static_cast<uint32_t>(list->operands.size()));
        return depth < sizes.size() && sizes[depth] == list->operands.size() &&
               std::ranges::all_of(
                   list->operands, [&](const syntax::Expr* row) { return flatten(row, depth + 1, sizes, elements); });
    }

    void checkElements(const syntax::Expr* list, Type holder, const ir::Type* shape, Input& input) {
        std::vector<const syntax::Expr*> written;
        if (!isTensor(shape))
            written.assign(list->operands.begin(), list->operands.end());
        else if (!flatten(list, 0, input.shape, written))
            context_.report(list->range, diag::badWhere, "the rows of a tensor must have one length");
        // Each word of a byte address buffer has the type that it is written with.
        Type element = layout::isByteAddressBuffer(shape) || holder->arguments.empty() ? nullptr : (*holder)[0];
        if (element != nullptr && is(element, BuiltinType::Atomic)) element = (*element)[0];
        std::vector<const Expr*> elements;
        std::vector<Type> types;
        for (const syntax::Expr* each : written) {
            elements.push_back(exprs::coerceInitializer(context_, exprs::check(context_, each), element));
            types.push_back(elements.back()->type);
        }
        const Term* count = makeInteger(context_.program, std::ssize(elements));
        const Type whole = element != nullptr && !elements.empty() ? arrayType(context_.program, element, count)
                                                                   : tupleType(context_.program, types);
        input.value = context_.make(ExprKind::Aggregate, whole, list->range, elements);
    }

    /// A name that the caller binds, a sampler with the usual settings, or a name that receives an output.
    void declareUnstated(const Argument& argument, std::span<const Local> locals) {
        const syntax::Expr& name = argument.name();
        if (isValue(name.name)) return;
        const std::optional<SignatureParameter> parameter = parameterFor(argument, true);
        if (!parameter) return;
        const bool isGiven = std::ranges::find(locals, name.name.text(), &Local::name) != locals.end() ||
                             is(parameter->type, KnownType::Sampler) ||
                             is(parameter->type, KnownType::ComparisonSampler);
        if (!isGiven && parameter->direction != Direction::Out) return;
        Decl* variable = declare(name.name, parameter->type, name.nameRange, isGiven ? Direction::In : Direction::Out);
        context_.refer(Reference::Role::Declaration, name.nameRange, variable, nullptr, parameter->type);
    }

    const Expr* checkExpected(Type type) {
        const exprs::Operand expected = exprs::check(context_, clauses_.expected);
        if (is(type, BuiltinType::Void))
            return context_.fail(expected.range, diag::badExpression, "there is no value to compare with this");
        const auto hasFloats = [](Type each) {
            return isFloat(scalarKindOf(componentType(each)).value_or(ScalarKind::Bool));
        };
        // Otherwise 2.5 would become the integer 2, and agree with it.
        if (scalarKindOf(componentType(type)) && !hasFloats(type) && expected.isValue() && hasFloats(expected.type))
            type = withComponent(context_.program, type, componentType(expected.type));
        return exprs::coerceInitializer(context_, expected, type);
    }

    void inspect(const Expr* whole) {
        if (whole == nullptr) return;
        const Stmt statement{.kind = StmtKind::Expression, .range = whole->range, .expr = whole};
        const Body body{&context_.unit, function_, &statement};
        bool isOpen = false;
        flow::forEachExpr(whole, [&](const Expr& expr) {
            if (expr.type == nullptr || expr.type->hasError) return;
            isOpen = isOpen || expr.type->hasParameters || (expr.term != nullptr && expr.term->hasParameters);
            if (expr.kind == ExprKind::Binary) flow::checkDivision(body, expr, context_.unit.diagnostics);
        });
        if (isOpen && !context_.unit.diagnostics.hasErrors())
            context_.report(whole->range, diag::badExpression, "it needs the generic arguments of the type around it");
    }

    void noteOutputs(const Expr& expr) {
        if (expr.type == nullptr || expr.type->hasError) return;
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            const Expr* root = rootOf(expr.operands[index]);
            if (root->kind != ExprKind::Local || root->decl->parent != function_ ||
                root->decl->kind != DeclKind::Parameter || !flow::writesOperand(expr, index) ||
                std::ranges::count(expression_.outputs, root->decl) > 0 || isBound(root->type))
                continue;
            expression_.outputs.push_back(root->decl);
            if (!root->decl->has(syntax::Modifier::Out)) setDirection(root->decl, Direction::InOut);
        }
    }

    exprs::Context& context_;
    const Clauses& clauses_;
    Expression& expression_;
    Decl* function_;
    std::vector<Argument> arguments_;
    /// Those that `where` declares.
    std::vector<const Decl*> variables_;
    /// For asking what a type holds.
    std::optional<ir::Module> types_;
};

}  // namespace

void checkClauses(exprs::Context& context, const Clauses& clauses, std::span<const Local> locals,
                  Expression& expression) {
    expression.outputs.clear();
    expression.assignments.clear();
    expression.inputs.clear();
    exprs::Frame frame;
    frame.function = expression.function;
    frame.result = voidType(context.program);
    setType(frame.function, frame.result);
    const exprs::Override inFrame(context.frame, &frame);
    context.body = frame.function->body;
    const exprs::Scope scope(context, frame.function->range);
    ClauseChecker(context, clauses, expression).run(locals);
    if (context.probe != nullptr && context.probe->onName && !context.probeSawName)
        context.probe->onName(context.site, nullptr, false, nullptr);
}

}  // namespace slanglens::eval
