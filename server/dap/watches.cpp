#include "server/dap/watches.h"

#include <charconv>

#include "interp/texture/texture.h"
#include "ir/builder.h"
#include "server/data/number_text.h"
#include "server/run/buffer_data.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server::dap {

using debug::Value;
using syntax::TokenKind;

/// A path, and the parameter that stands for it.
struct Watches::Operand {
    std::string written;
    eval::Local local;
    Value value;
};

struct Watches::Program {
    /// Empty if it compiled.
    std::string error;
    std::unique_ptr<eval::Expression> expression;
    std::optional<eval::Compiled> compiled;
    std::optional<eval::Runner> runner;
    std::string type;
    bool readsShaderParameters = false;
    /// It may write them, so it gets copies of the writable ones.
    bool holdsTextures = false;
    /// The `static` and `groupshared` variables of the functions that it calls, as places among the run's globals.
    std::vector<size_t> statics;
};

namespace {

constexpr uint32_t mostNesting = 32;
constexpr size_t mostTextBytes = 1 << 14;
constexpr size_t mostPrograms = 256;

/// Whether its scalars mean the same in another program. Addresses, handles and the tags of interface values do not.
bool isPortable(const ir::Type* type, const ir::SourceType* source) {
    if (source != nullptr && source->kind == ir::SourceType::Kind::Interface) return false;
    if (type->is(ir::TypeKind::Array)) return isPortable(type->element, source != nullptr ? source->element : nullptr);
    const auto isPortableField = [](const ir::Field& field) { return isPortable(field.type, nullptr); };
    const auto isPortableMember = [](const ir::SourceType::Member& member) {
        return member.type == nullptr || isPortable(member.type->lowered, member.type);
    };
    if (!type->is(ir::TypeKind::Struct)) return type->isNumeric();
    return std::ranges::all_of(type->fields, isPortableField) &&
           (source == nullptr || std::ranges::all_of(source->members, isPortableMember));
}

bool isTensor(const Value& value) { return value.kind == Value::Kind::Struct && value.type->tensorElement != nullptr; }

interp::Buffer copyOf(debug::Recording& recording, const Value& buffer, const interp::Input& input) {
    interp::Values all;
    for (const Value& element : recording.parts(buffer))
        std::ranges::copy(recording.scalars(element), std::back_inserter(all));
    return {interp::pack(input, all)};
}

/// Binds each `TensorView` in the value to the next of the inputs. False if it holds anything else.
bool bindTensors(debug::Recording& recording, const Value& value, std::span<const interp::Input>& inputs,
                 interp::Bindings& bindings) {
    if (value.kind != Value::Kind::Struct) return false;
    const std::vector<Value> parts = recording.parts(value);
    const auto field = [&](std::string_view name) { return std::ranges::find(parts, name, &Value::name); };
    if (field("__data") == parts.end())
        return std::ranges::all_of(parts,
                                   [&](const Value& part) { return bindTensors(recording, part, inputs, bindings); });
    if (field("__data")->kind != Value::Kind::Buffer || inputs.empty()) return false;
    interp::Buffer& copy = bindings.buffers[inputs.front().name] = copyOf(recording, *field("__data"), inputs.front());
    const uint64_t dimensions = recording.scalars(*field("__dimensionCount")).at(0).bits();
    for (const Value& size : recording.parts(*field("__sizes"), 0, dimensions))
        copy.shape.push_back(static_cast<uint32_t>(recording.scalars(size).at(0).bits()));
    inputs = inputs.subspan(1);
    return true;
}

std::string parameterFor(size_t global) { return fmt::format("global{}__live", global); }

bool hasInstruction(ir::Function* root, bool (*isWanted)(const ir::Inst*)) {
    return std::ranges::any_of(ir::reachableFunctions({&root, 1}), [&](const ir::Function* function) {
        return function->body != nullptr && std::ranges::any_of(ir::allInsts(function->body), isWanted);
    });
}

/// A watch runs in one thread, which has no neighbours and no place in a launch.
bool needsLaunchedThreads(const ir::Inst* inst) {
    return (ir::classOf(inst->op) == ir::OpClass::Wave && inst->op != ir::Op::WaveLaneCount) ||
           ir::isScreenDerivative(inst->op) || inst->op == ir::Op::SystemValue;
}

bool namesShaderParameter(const ir::Inst* inst) {
    for (const ir::Inst* operand : inst->operands()) {
        if (operand->op == ir::Op::Global && operand->type->space == ir::AddressSpace::Uniform) return true;
    }
    return false;
}

/// Refuses what would only fill the target with the numbers of another type.
void refuseOtherType(const Value& target, const Result& result) {
    const Value* value = std::get_if<Value>(&result);
    const Computed* computed = std::get_if<Computed>(&result);
    const std::string& type = value != nullptr ? value->typeName : computed->type;
    bool differs = target.kind == Value::Kind::Struct && !target.isDerivative && type != target.typeName &&
                   (value != nullptr || computed->value.type != ir::toString(target.type));
    if (target.kind == Value::Kind::Matrix && value != nullptr) {
        differs = value->kind == Value::Kind::Matrix && value->partCount != target.partCount;
    } else if (target.kind == Value::Kind::Matrix) {
        const std::vector<eval::Value>& rows = computed->value.parts;
        differs = !rows.empty() && !rows[0].parts.empty() && rows.size() != target.partCount;
    }
    if (differs) throw Refusal(fmt::format("it holds a '{}', and cannot be set to a '{}'", target.typeName, type));
}

void replaceAll(std::string& text, const std::string& old, const std::string& replacement) {
    for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size()))
        text.replace(at, old.size(), replacement);
}

std::string firstProblemIn(const Diagnostics& diagnostics, Severity least) {
    const auto found =
        std::ranges::find_if(diagnostics.items(), [&](const auto& each) { return each.severity >= least; });
    return found != diagnostics.items().end() ? found->message : "";
}

}  // namespace

Watches::Watches(Debuggee& debuggee) : debuggee_(debuggee), recording_(*debuggee.recording) {}
Watches::~Watches() = default;

/// Lets parameters give those their values, in place of their initializers.
void Watches::takeOverStatics(Program& program, Scope& variables) const {
    ir::Module& module = *program.compiled->module;
    ir::Function* root = program.compiled->value;
    for (ir::Inst* global : module.globals) {
        const ir::AddressSpace space = global->type->space;
        if (space != ir::AddressSpace::Private && space != ir::AddressSpace::Workgroup) continue;
        if (global->has(ir::Mark::Immutable) || !global->range.valid()) continue;
        // Two namespaces or modules may use one name.
        const auto isSame = [&](const ir::Inst* other) {
            return other->name == global->name && other->range == global->range;
        };
        const std::vector<Value>& globals = variables.globals();
        const auto live =
            std::ranges::find_if(globals, [&](const Value& each) { return isSame(each.variable->global); });
        if (live == globals.end() && std::ranges::any_of(recording_.module().globals, isSame))
            program.error = fmt::format("it calls a function that uses '{}', which cannot be copied", global->name);
        if (live == globals.end() || !debug::Recording::canSet(*live)) continue;
        const size_t place = program.statics.emplace_back(live - globals.begin());
        if (!isPortable(live->type, live->source)) continue;
        for (ir::Inst* inst : ir::allInsts(root->body)) {
            if (inst->op == ir::Op::Store && inst->operand(0) == global) inst->remove();
        }
        ir::Inst* parameter = module.addParameter(root, Name(parameterFor(place)), global->type->element);
        ir::Builder(module, root->body->first).store(global, parameter);
    }
}

std::unique_ptr<Watches::Program> Watches::compile(const std::string& text, const std::vector<Operand>& operands,
                                                   sema::Decl* scope, Scope& variables) {
    auto program = std::make_unique<Program>();
    std::vector<eval::Local> locals;
    for (const Operand& operand : operands) locals.push_back(operand.local);
    Diagnostics diagnostics;
    program->expression = eval::Expression::ofText(scope, text, locals);
    program->compiled = compiler_->compile(*program->expression, eval::Gradient::Unwanted, diagnostics);
    if (program->compiled) takeOverStatics(*program, variables);
    const bool isFinished = program->compiled && pipeline::finish(*program->compiled->module, diagnostics);
    if (isFinished && recording_.threads().size() > 1 && hasInstruction(program->compiled->value, needsLaunchedThreads))
        program->error =
            "an expression runs in one thread, with no wave or quad; write x.wave or x.quad to see the others";
    if (!program->error.empty()) return program;
    if (isFinished) {
        program->readsShaderParameters = hasInstruction(program->compiled->value, namesShaderParameter);
        program->holdsTextures = hasInstruction(
            program->compiled->value, [](const ir::Inst* inst) { return inst->type->is(ir::OpaqueKind::Texture); });
        program->runner = eval::Runner::prepare(*program->compiled->module, program->compiled->value, diagnostics,
                                                {.doublePrecision = debuggee_.launch.flags.options.doublePrecision});
    }
    if (!program->runner) {
        program->error = firstProblemIn(diagnostics, Severity::Error);
        for (const Operand& operand : operands) replaceAll(program->error, operand.local.name, operand.written);
        return program;
    }
    program->type = sema::toString(program->expression->value->type);
    for (const interp::Input& input : program->runner->inputs()) {
        const auto isIn = [&](const Operand& operand) { return input.name.starts_with(operand.local.name); };
        if (std::ranges::none_of(operands, isIn) && program->runner->uses(input)) program->readsShaderParameters = true;
    }
    return program;
}

std::string Watches::withOperands(const Phrase& phrase, Scope& scope, Spot spot, std::vector<Operand>& operands) {
    const auto indexer = [&](const std::string& text) { return indexOf(text, spot); };
    std::string text;
    for (size_t at = 0; at < phrase.tokens.size();) {
        const syntax::Token& token = phrase.tokens[at];
        if (token.kind == TokenKind::PlusPlus || token.kind == TokenKind::MinusMinus ||
            syntax::isAssignment(token.kind))
            throw Refusal("an expression cannot change a variable; in the console, write NAME = VALUE");
        if (token.hasSpaceBefore) text += ' ';
        std::optional<Path> path = phrase.isFreeName(at) ? scope.pathAt(phrase, at, indexer) : std::nullopt;
        const bool isCopied = path && isPortable(path->value.type, path->value.source);
        if (!path || (path->isUniform && !isCopied)) {
            text += token.text.text();
            ++at;
            continue;
        }
        const std::string written = phrase.between(at, path->end);
        const bool isBuffer = path->value.kind == Value::Kind::Buffer && !path->value.type->is(ir::TypeKind::Pointer);
        if (!isCopied && !isBuffer && !isTensor(path->value)) {
            throw Refusal(
                fmt::format("'{}' holds a resource, a pointer or an interface value, so an expression can use "
                            "only its parts",
                            written));
        }
        if (path->value.typeName == "lambda" || path->value.typeName.starts_with("__anonymous"))
            throw Refusal(
                fmt::format("the type of '{}' has no name, so an expression can use only its parts", written));
        const std::string name = fmt::format("operand{}__", operands.size());
        std::string type = path->value.typeName;
        // An unsized parameter has the length of its argument.
        if (type.ends_with("[]")) type.insert(type.size() - 1, std::to_string(path->value.partCount));
        operands.push_back({written, {name, type}, std::move(path->value)});
        text += name;
        at = path->end;
    }
    return text;
}

Computed Watches::compute(const Phrase& phrase, Scope& scope, Spot spot) {
    if (!compiler_) {
        Diagnostics shownAtLaunch;
        compiler_.emplace(debuggee_.analysis.workspace(), debuggee_.selection, shownAtLaunch);
    }
    const ir::SourceFunction* function = scope.frame().function;
    const Surroundings& surroundings =
        surroundings_.try_emplace(function, compiler_->request().modules, *function).first->second;
    std::vector<Operand> operands;
    const std::string text = withOperands(Phrase(surroundings.spelledOut(phrase, scope)), scope, spot, operands);
    std::string key = text;
    for (const Operand& operand : operands) key += ';' + operand.local.type;

    if (programs_.size() > mostPrograms) programs_.clear();
    const auto programIn = [&](sema::Decl* where) -> const Program& {
        std::unique_ptr<Program>& program = programs_[{where, key}];
        if (program == nullptr) program = compile(text, operands, where, scope);
        return *program;
    };
    // A generic function of an import may hold values whose types only the launched file can name.
    sema::Decl* root = compiler_->module()->root;
    const Program& inner = programIn(surroundings.scope != nullptr ? surroundings.scope : root);
    const Program& program = inner.runner || !programIn(root).runner ? inner : programIn(root);
    if (!program.runner) throw Refusal(program.error);
    for (const size_t place : program.statics) {
        const Value& live = scope.globals().at(place);
        if (isPortable(live.type, live.source))
            operands.push_back({live.name, {parameterFor(place)}, live});
        else if (recording_.origin(live))
            throw Refusal(fmt::format("it calls a function that uses '{}', which cannot be copied", live.name));
    }
    return run(program, operands, spot);
}

Computed Watches::run(const Program& program, const std::vector<Operand>& operands, Spot spot) {
    interp::Bindings bindings =
        program.readsShaderParameters ? recording_.bindingsAt(spot.position) : interp::Bindings();
    for (const interp::Input& input : program.runner->inputs()) {
        const auto texture = bindings.textures.find(input.name);
        if (input.isWritable && texture != bindings.textures.end() && program.holdsTextures)
            texture->second = std::make_shared<interp::Texture>(*texture->second);
    }
    for (const Operand& operand : operands) {
        const interp::Input* input = eval::inputNamed(program.runner->inputs(), operand.local.name);
        if (input == nullptr) continue;
        if (isTensor(operand.value)) {
            std::vector<interp::Input> own;
            std::ranges::copy_if(program.runner->inputs(), std::back_inserter(own), [&](const interp::Input& each) {
                return each.kind == interp::Input::Kind::Tensor && each.name.starts_with(operand.local.name);
            });
            std::span<const interp::Input> rest = own;
            if (bindTensors(recording_, operand.value, rest, bindings) && rest.empty()) continue;
            throw Refusal(
                fmt::format("'{}' cannot be copied, so an expression can use only its parts", operand.written));
        }
        if (operand.value.kind != Value::Kind::Buffer) {
            const interp::Values& values = bindings.uniforms[input->name] = recording_.scalars(operand.value);
            if (values.size() != kindsOf(*input).size())
                throw Refusal(
                    fmt::format("'{}' cannot be copied, so an expression can use only its parts", operand.written));
            continue;
        }
        bindings.buffers[input->name] = copyOf(recording_, operand.value, *input);
    }
    Diagnostics diagnostics;
    std::string printed;
    std::optional<eval::Outcome> outcome = program.runner->run(bindings, eval::exampleSteps, printed, diagnostics);
    if (std::string problem = firstProblemIn(diagnostics, Severity::Warning); !outcome || !problem.empty()) {
        for (const Operand& operand : operands) replaceAll(problem, operand.local.name, operand.written);
        throw Refusal(problem);
    }
    eval::nameCases(outcome->result, program.expression->value->type);
    return {std::move(outcome->result), program.type};
}

std::optional<int64_t> Watches::indexOf(const std::string& text, Spot spot) {
    int64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size() &&
        !text.empty())
        return number;
    try {
        const interp::Values values = scalarsOf(evaluate(text, spot));
        if (values.size() == 1 && isInteger(values[0].kind)) return values[0].integer();
    } catch (const Refusal&) {
        // The compiler will meet the same index, and say what is wrong with it.
    }
    return std::nullopt;
}

Result Watches::evaluate(const std::string& text, Spot spot) {
    if (text.size() > mostTextBytes) throw Refusal(fmt::format("an expression has at most {} bytes", mostTextBytes));
    const Phrase phrase(text);
    if (phrase.tokens.empty()) throw Refusal("there is no expression");
    int64_t depth = 0;
    for (const syntax::Token& token : phrase.tokens) {
        depth += token.kind == TokenKind::LeftBracket ? 1 : token.kind == TokenKind::RightBracket ? -1 : 0;
        if (depth > mostNesting) throw Refusal(fmt::format("indices nest at most {} deep", mostNesting));
    }
    Scope scope(debuggee_, spot);
    std::optional<Path> path = scope.pathAt(phrase, 0, [&](const std::string& index) { return indexOf(index, spot); });
    if (path && path->end == phrase.tokens.size()) return std::move(path->value);
    return compute(phrase, scope, spot);
}

Value Watches::placeOf(const std::string& text, Spot spot) {
    Result result = evaluate(text, spot);
    if (Value* value = std::get_if<Value>(&result)) return std::move(*value);
    throw Refusal(fmt::format("'{}' is not a variable, or a part of one", text));
}

interp::Values Watches::scalarsOf(const Result& result) {
    if (const Value* value = std::get_if<Value>(&result)) return recording_.scalars(*value);
    interp::Values values;
    for (const eval::Leaf& leaf : eval::leavesOf(std::get<Computed>(result).value)) values.push_back(leaf.number);
    return values;
}

bool Watches::holds(const std::string& condition, Spot spot) {
    interp::Values values;
    try {
        values = scalarsOf(evaluate(condition, spot));
    } catch (const NoGradientYet&) {
        return false;
    }
    if (values.size() != 1) throw Refusal("a condition must give one bool or number; try any() or all()");
    return values[0].truth();
}

interp::Values Watches::valueFor(const Value& target, const std::string& text, Spot spot) {
    const interp::Values old = recording_.scalars(target);
    if (target.source != nullptr) {
        const auto named = std::ranges::find(target.source->cases, Name(trimmed(text)), &ir::SourceType::Case::name);
        if (named != target.source->cases.end()) return {Scalar::ofInteger(old.at(0).kind, named->value)};
    }
    interp::Values values;
    try {
        // Slang would read `(1, 2, 3)`, which is how a vector is shown, as its last number.
        const auto isPlain = [](char c) {
            return std::string_view("()[]{}, .+-0123456789einfa").find(c) != std::string::npos;
        };
        if (std::ranges::all_of(text, isPlain)) values = parseNumbers(text);
    } catch (const FileError&) {
        // It is an expression, then.
    }
    const bool isList = text.find(',') != std::string::npos;
    if (target.kind == Value::Kind::Optional && trimmed(text) == "none") {
        values = old;
        values.back() = Scalar::ofBool(false);
    } else if (values.empty() || (values.size() > 1 && !isList)) {
        const Result result = evaluate(text, spot);
        refuseOtherType(target, result);
        values = scalarsOf(result);
    }
    if (target.kind == Value::Kind::Optional && values.size() + 1 == old.size()) values.push_back(Scalar::ofBool(true));
    if (values.size() == 1 && target.type->isNumeric()) values.resize(old.size(), values[0]);
    if (values.size() != old.size()) {
        throw Refusal(
            fmt::format("'{}' takes {}, and not {}", target.typeName, counted(old.size(), "number"), values.size()));
    }
    return values;
}

std::string Watches::textOf(const Result& result, size_t width) {
    const Value* value = std::get_if<Value>(&result);
    return value != nullptr ? recording_.text(*value, width) : eval::toText(std::get<Computed>(result).value);
}

}  // namespace slanglens::server::dap
