// The start and the end of a run: globals, the root's inputs, and its outputs.
#include "interp/translate/translate.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "interp/translate/context.h"
#include "interp/translate/probes.h"
#include "interp/trap.h"
#include "opt/expand.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr uint64_t mostThreadsInGroup = 4096;

class Root {
public:
    Root(Code& code, Module& module, Function* root) : context_(code, module), code_(code), root_(root) {
        const bool isKernel = originalOf(root)->annotation(AttributeKind::CudaKernel) != nullptr;
        takesCoordinate_ = !code.isCall() && (root->stage ? root->stage == Stage::Fragment : !isKernel);
        context_.drawsPixels = takesCoordinate_;
        context_.hasQuads = !code.isCall() && root->stage != Stage::Vertex &&
                            (takesCoordinate_ || root->annotation(AttributeKind::DerivativeGroupQuad) != nullptr ||
                             root->annotation(AttributeKind::DerivativeGroupLinear) != nullptr);
        std::array<uint32_t, 3>& size = code.groupSize = code.options.groupSize;
        if (!code.isCall()) size = groupSizeOf(root).value_or(size);
        for (uint32_t& extent : size) extent = std::clamp<uint32_t>(extent, 1, INT16_MAX);
        if (uint64_t{size[0]} * size[1] * size[2] > mostThreadsInGroup)
            trap(diag::limitExceeded, "the number of threads in a group", mostThreadsInGroup);
    }

    void translate() {
        findUses();
        for (const Inst* global : context_.module.globals) addGlobal(global);
        for (const Inst* parameter : root_->parameters) addParameter(parameter);
        translateRoot(context_, escaping_, [&](const Value& result) { addResults(result); });
        context_.out.finish();
        if (code_.probes != nullptr) locateProbes(code_);
    }

private:
    bool keepsAddressHidden(const Inst* user, size_t operand) const {
        if (isProbe(user->op)) return true;
        if (user->op == Op::Call)
            return user->callee->body == nullptr || !escaping_.contains(user->callee->parameters[operand]);
        return operand == 0 && (user->op == Op::Load || user->op == Op::Store || user->op == Op::FieldAddress ||
                                user->op == Op::ElementAddress);
    }

    void findUses() {
        for (const Function* function : reachableFunctions({&root_, 1})) {
            for (const Inst* inst : function->body != nullptr ? instsOfBody(function->body) : Insts()) {
                if (inst->op == Op::Element && static_cast<uint64_t>(constantInteger(inst->operand(1)).value_or(-1)) >=
                                                   lengthOf(inst->operand(0)->type))
                    context_.indexed.insert(inst->operand(0));
                for (size_t index = 0; index < inst->operandCount(); ++index) {
                    Inst* operand = inst->operand(index);
                    if (operand->op == Op::Global) usedGlobals_.insert(operand);
                    if (operand->type->is(TypeKind::Pointer) && !keepsAddressHidden(inst, index))
                        escaping_.insert(rootOf(operand));
                }
            }
        }
    }

    Place addVariable(const Inst* inst) {
        return escaping_.contains(inst) ? context_.addLocal(inst, Resource::Kind::Stack, Port::Source::Lane)
                                        : context_.places.declare(inst->type->element);
    }

    void addGlobal(const Inst* global) {
        const Inst* initial = global->operandCount() > 0 ? global->operand(0) : nullptr;
        const AddressSpace space = global->type->space;
        if (space == AddressSpace::Uniform) {
            const uint32_t block =
                context_.parameters.add(global, initial != nullptr ? context_.cellsOf(initial) : std::vector<Cell>());
            return context_.define(global, {{}, context_.places.start(block)});
        }
        if (!usedGlobals_.contains(global) && code_.use != Use::Debugging) return;
        if (initial != nullptr && global->has(Mark::Immutable) && !escaping_.contains(global))
            return context_.define(global, {{}, context_.tableOf(initial)});
        const Place place = space == AddressSpace::Workgroup
                                ? context_.addLocal(global, Resource::Kind::Shared, Port::Source::GroupInBatch)
                                : addVariable(global);
        if (initial != nullptr) context_.places.store(place, initial->type, context_.rowsOf(initial));
        context_.define(global, {{}, place});
    }

    /// A parameter, a result, or a field of one.
    struct Part {
        std::string name;
        const Type* type;
        const Annotations* annotations;
        SourceRange range;
        std::span<Row> rows;
    };

    /// Visits those that are no structs.
    template <typename Visit>
    void forEachPart(const Part& whole, const Visit& visit) {
        if (!whole.type->is(TypeKind::Struct)) return visit(whole);
        for (size_t index = 0; index < whole.type->fields.size(); ++index) {
            const Field& field = whole.type->fields[index];
            const bool inherits = semanticIn(&field.annotations).empty() && !semanticIn(whole.annotations).empty();
            forEachPart({joinNames(whole.name, field.name), field.type,
                         inherits ? whole.annotations : &field.annotations, field.range,
                         whole.rows.subspan(context_.shapes.firstLeafOf(whole.type, index),
                                            context_.shapes.leafCount(field.type))},
                        visit);
        }
    }

    bool isCoordinate(const Type* type) const {
        return takesCoordinate_ && type == context_.module.vectorType(ScalarKind::Float, 2);
    }

    Rows readVarying(const Part& part) {
        if (root_->stage == Stage::Vertex) {
            const uint32_t buffer =
                context_.parameters.addAttribute(part.name, part.type, part.annotations, part.range);
            const Resource resource = code_.resources[buffer];
            const Number vertex{context_.port(Port::Source::System, SystemValue::VertexID)[0], ScalarKind::UInt32};
            return context_.places.load(context_.places.elementOfBuffer(context_.out.constant(buffer),
                                                                        resource.placement, resource.stride, vertex),
                                        part.type);
        }
        Port port{isCoordinate(part.type) ? Port::Source::Coordinate : Port::Source::Varying, SystemValue::None,
                  part.name};
        takesCoordinate_ &= port.source != Port::Source::Coordinate;
        Rows rows;
        for (const ScalarKind kind : context_.kindsOf(part.type)) {
            port.rows.push_back(context_.out.addRows(1, true));
            rows.push_back(context_.numbers.convert({port.rows.back(), ScalarKind::Float}, kind).row);
        }
        code_.ports.push_back(std::move(port));
        return rows;
    }

    Rows readArgument(const Inst* parameter) {
        const Type* type = valueTypeOf(parameter);
        const uint32_t block = context_.parameters.add(parameter);
        Result& argument = code_.arguments.emplace_back(Result{parameter->name.str(), "", type, {}, {}});
        Rows rows;
        for (const Leaf& leaf : context_.shapes.leavesOf(type)) {
            if (leaf.role == Leaf::Role::Handle) {
                rows.push_back(context_.out.constant(code_.resources[block].image[rows.size()]));
                continue;
            }
            const ScalarKind kind = argument.kinds.emplace_back(context_.shapes.computedAs(leaf.kind));
            rows.push_back(argument.rows.emplace_back(context_.out.addRows(rowsFor(kind), true)));
        }
        return rows;
    }

    Rows readParameter(const Inst* parameter) {
        const Type* type = valueTypeOf(parameter);
        if (parameter->direction == Direction::Out) return context_.zeros(type);
        const bool isGraphics = root_->stage == Stage::Vertex || root_->stage == Stage::Fragment;
        const bool isVarying =
            isGraphics ? !parameter->has(Modifier::Uniform) && !holdsOpaque(type) : isCoordinate(type);
        Rows rows = isVarying ? context_.zeros(type)
                              : context_.places.load(context_.places.start(context_.parameters.add(parameter)), type);
        forEachPart(
            {parameter->name.str(), type, parameter->annotations, parameter->range, rows}, [&](const Part& part) {
                const SystemValue value = findSystemValue(semanticIn(part.annotations));
                const bool isGiven =
                    value != SystemValue::None && (!isGraphics || infoOf(value).isAllowedIn(*root_->stage, false));
                if (isGiven || isVarying)
                    std::ranges::copy(isGiven ? readSystemValue(context_, value, part.type) : readVarying(part),
                                      part.rows.begin());
            });
        return rows;
    }

    void addParameter(const Inst* parameter) {
        Rows rows = code_.isCall() ? readArgument(parameter) : readParameter(parameter);
        if (parameter->direction == Direction::In) return context_.define(parameter, {std::move(rows)});
        const Place place = addVariable(parameter);
        context_.places.store(place, parameter->type->element, rows);
        context_.define(parameter, {{}, place});
    }

    void addResult(const Part& part) {
        Result result{part.name, semanticIn(part.annotations), part.type, {}, {}};
        const std::vector<Leaf> leaves = context_.shapes.leavesOf(part.type);
        for (size_t at = 0; at < leaves.size(); ++at) {
            if (leaves[at].role == Leaf::Role::Handle) continue;
            const ScalarKind kind = result.kinds.emplace_back(context_.shapes.computedAs(leaves[at].kind));
            const Row row = result.rows.emplace_back(context_.out.addRows(rowsFor(kind), true));
            context_.out.add({.run = moveKernels().copy, .out = row, .a = part.rows[at], .x = rowsFor(kind)});
        }
        code_.results.push_back(std::move(result));
    }

    void addResults(const Value& returned) {
        const auto add = [&](std::string name, const Type* type, const Annotations* annotations, Rows rows) {
            const Part whole{std::move(name), type, annotations, {}, rows};
            if (code_.isCall()) return addResult(whole);
            if (!rows.empty()) forEachPart(whole, [&](const Part& part) { addResult(part); });
        };
        add("", root_->result, &root_->resultAnnotations,
            returned.place && returned.rows.empty() ? Rows{context_.places.toPointer(*returned.place)} : returned.rows);
        for (const Inst* parameter : root_->parameters) {
            const Type* type = valueTypeOf(parameter);
            if (parameter->direction != Direction::In)
                add(parameter->name.str(), type, parameter->annotations,
                    context_.places.load(context_.placeOf(parameter), type));
            else if (code_.isCall())
                add(parameter->name.str(), type, parameter->annotations, context_.rowsOf(parameter));
        }
    }

    Context context_;
    Code& code_;
    Function* root_;
    /// Its next `float2` input is the pixel's coordinate.
    bool takesCoordinate_ = false;
    HashSet<const Inst*> usedGlobals_;
    HashSet<const Inst*> escaping_;
};

}  // namespace

void expandForEngine(Module& module, Function* root) {
    for (Function* function : reachableFunctions({&root, 1}))
        opt::expandComposites(module, function, [](const Inst*) { return true; });
}

std::unique_ptr<Code> translate(Module& module, Function* root, const Options& options, Use use) {
    if (root->body == nullptr) trap(diag::cannotInterpret, fmt::format("'{}', which has no body", root->name));
    auto code = std::make_unique<Code>();
    code->root = root;
    code->options = options;
    code->use = use;
    Root(*code, module, root).translate();
    return code;
}

}  // namespace slanglens::interp
