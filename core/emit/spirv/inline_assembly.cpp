// Assembles `spirv_asm` blocks. The grammar says what each word means at its place in an instruction.
#include <algorithm>
#include <deque>

#include "base/diagnostics/legalize.h"
#include "emit/spirv/body.h"
#include "spirv_grammar/enumerants.h"

namespace slanglens::emit::spirv {
namespace {

using ir::AsmPiece;
using ir::Inst;
using ir::Type;
using ir::TypeKind;
using Kind = AsmPiece::Kind;
using Pieces = std::span<const AsmPiece>;

struct BadAssembly {
    std::string what;
};

bool endsBlock(std::string_view name) {
    constexpr std::array<std::string_view, 12> names{
        "OpBranch",      "OpBranchConditional",   "OpSwitch",           "OpReturn",
        "OpKill",        "OpTerminateInvocation", "OpTerminateRayKHR",  "OpIgnoreIntersectionKHR",
        "OpReturnValue", "OpUnreachable",         "OpEmitMeshTasksEXT", "OpAbortKHR"};
    return std::find(names.begin(), names.end(), name) != names.end();
}

/// Where the last operand of the instruction has to live, when it carries data to or from another shader.
std::optional<spv::StorageClass> payloadStorage(std::string_view name) {
    if (name == "OpExecuteCallableKHR") return spv::StorageClassCallableDataKHR;
    if (name.starts_with("OpTraceRay") || name.starts_with("OpHitObjectTraceRay") ||
        name.starts_with("OpHitObjectExecuteShader")) {
        return spv::StorageClassRayPayloadKHR;
    }
    if (name.starts_with("OpHitObjectRecordHit") || name.starts_with("OpHitObjectGetAttributes")) {
        return static_cast<spv::StorageClass>(requireEntry("StorageClass", "HitObjectAttributeNV").value);
    }
    return std::nullopt;
}

class Assembler {
public:
    Assembler(Body& body, const Inst* inst)
        : body_(body), binary_(body.binary), module_(body.context.module), inst_(inst) {}

    Id run() {
        Pieces rest = inst_->assembly;
        while (!rest.empty()) {
            const auto end = std::find_if(rest.begin(), rest.end(),
                                          [](const AsmPiece& piece) { return piece.kind == Kind::Semicolon; });
            pieces_ = rest.first(static_cast<size_t>(end - rest.begin()));
            rest = rest.subspan(std::min(rest.size(), pieces_.size() + 1));
            if (!pieces_.empty()) assemble();
        }
        const auto result = ids_.find(Name("result"));
        if (result != ids_.end()) return result->second;
        if (!inst_->type->is(TypeKind::Void)) throw BadAssembly{"no instruction defines 'result'"};
        return 0;
    }

private:
    bool at(Kind kind, size_t ahead = 0) const { return ahead < pieces_.size() && pieces_[ahead].kind == kind; }
    bool atWord(std::string_view word) const { return at(Kind::Word) && pieces_[0].text == word; }

    const AsmPiece& take() {
        if (pieces_.empty()) throw BadAssembly{"an instruction ends too early"};
        const AsmPiece& piece = pieces_[0];
        pieces_ = pieces_.subspan(1);
        return piece;
    }

    bool skip(Kind kind) {
        if (!at(kind)) return false;
        take();
        return true;
    }

    const Inst* operandOf(const AsmPiece& piece) const { return inst_->operand(static_cast<size_t>(piece.value)); }

    Id named(Name name) {
        const auto [entry, isNew] = ids_.emplace(name, 0);
        if (isNew) entry.value() = binary_.newId();
        return entry->second;
    }

    /// `$$T`, `__sampledType(T)`, or the name of a scalar or a vector.
    const Type* takeType() {
        const AsmPiece& piece = take();
        if (piece.kind == Kind::Type) return piece.type;
        if (piece.text == "__sampledType" && skip(Kind::LeftParen)) {
            const Type* texel = takeType();
            skip(Kind::RightParen);
            return module_.vectorType(sampledKind(texel), 4);
        }
        for (size_t kind = 0; kind < scalarKindCount; ++kind) {
            for (uint32_t count = 1; count <= 4; ++count) {
                const Type* type = module_.vectorType(static_cast<ScalarKind>(kind), count);
                if (piece.text == ir::toString(type)) return type;
            }
        }
        throw BadAssembly{fmt::format("'{}' is not a type", piece.text)};
    }

    std::pair<uint32_t, const Type*> takeBuiltIn() {
        take();
        skip(Kind::LeftParen);
        const uint32_t which = takeEnumerants("BuiltIn", nullptr);
        skip(Kind::Colon);
        const Type* type = takeType();
        skip(Kind::RightParen);
        return {which, type};
    }

    /// One value, or several between bars. The operands that they bring are expected next.
    uint32_t takeEnumerants(std::string_view kind, std::deque<std::string_view>* expected) {
        uint32_t value = 0;
        std::vector<std::string_view> parameters;
        do {
            const AsmPiece& piece = take();
            if (piece.kind != Kind::Word) {
                value |= literalOf(piece);
                continue;
            }
            const GrammarEntry* entry = findEntry(kind, piece.text.text());
            if (entry != nullptr && kind != "Capability") binary_.require(entry);
            if (entry == nullptr) entry = spirv_grammar::findAnyEnumerant(piece.text.text());
            if (entry == nullptr)
                throw BadAssembly{fmt::format("'{}' is not in the SPIR-V grammar that this build has", piece.text)};
            value |= entry->value;
            for (const std::string_view parameter : splitWords(entry->operands)) parameters.push_back(parameter);
        } while (skip(Kind::Bar));
        if (expected != nullptr && kind != "GLSL450")
            expected->insert(expected->begin(), parameters.begin(), parameters.end());
        return value;
    }

    uint32_t literalOf(const AsmPiece& piece) const {
        if (piece.kind == Kind::Integer) return static_cast<uint32_t>(piece.value);
        if (piece.kind == Kind::Operand && operandOf(piece)->op == ir::Op::Constant)
            return static_cast<uint32_t>(operandOf(piece)->value.bits());
        throw BadAssembly{"a literal or an enumerant is needed in place of a value"};
    }

    /// A buffer stands for its block, but cooperative vectors are read from and written to the array in it.
    Id valueId(const Inst* operand) {
        const Value value = body_.value(operand);
        const bool isBytes = layout::isByteAddressBuffer(operand->type);
        if (!takesArrays_ || (!isBytes && !layout::isStructuredBuffer(operand->type))) return value.id;
        const Type* array = module_.arrayType(isBytes ? module_.uintType() : operand->type->element, ir::unsized);
        return body_.emit(spv::OpAccessChain, body_.types.pointer(value.storage, body_.types.of(array, value.memory)),
                          {value.id, body_.types.uintConstant(0)});
    }

    Id takeId(std::string_view kind) {
        if (atWord("builtin")) {
            const auto [which, type] = takeBuiltIn();
            return body_.use(body_.context.globals.builtIn(which, type)).id;
        }
        if (at(Kind::Type) || atWord("__sampledType")) return body_.types.of(takeType());
        if (at(Kind::Id) || atWord("result")) return named(take().text);
        if (at(Kind::Operand)) return valueId(operandOf(take()));
        if (at(Kind::String)) return binary_.string(take().text.text());
        if (atWord("glsl450") || atWord("debugPrintf"))
            return binary_.import(take().text == "glsl450" ? "GLSL.std.450" : "NonSemantic.DebugPrintf");
        if (atWord("__entryPoint")) {
            take();
            return 0;
        }
        if (at(Kind::Word) && ids_.contains(pieces_[0].text)) return named(take().text);
        return body_.types.uintConstant(takeEnumerants(kind.substr(std::min<size_t>(kind.size(), 2)), nullptr));
    }

    void takeOperand(std::string_view kind, std::deque<std::string_view>& expected, Words& words) {
        const bool isId = kind.starts_with("Id") || kind.starts_with("Pair") || at(Kind::Id) || at(Kind::Type) ||
                          (kind.empty() && !at(Kind::Integer));
        if (isId) return words.push_back(takeId(kind));
        if (at(Kind::String)) return appendString(words, take().text.text());
        words.push_back(takeEnumerants(kind == "LiteralExtInstInteger" ? "GLSL450" : kind, &expected));
    }

    /// The instruction as far as it is read: its result and its result's type, which may come before the opcode.
    struct Head {
        std::optional<Name> result;
        Id type = 0;
    };

    Head takeHead() {
        Head head;
        if (!at(Kind::Colon, 1) && !at(Kind::Equals, 1)) return head;
        head.result = take().text;
        if (skip(Kind::Colon)) head.type = takeId("IdResultType");
        if (!skip(Kind::Equals)) throw BadAssembly{"'=' is missing after a result"};
        return head;
    }

    void assemble() {
        Head head = takeHead();
        if (atWord("__truncate")) return assembleTruncate();
        if (head.result && atWord("__residency") && at(Kind::Operand, 1))
            return alias(*head.result, writeResidency(body_, operandOf(pieces_[1])));
        const AsmPiece& first = take();
        const GrammarEntry* opcode =
            first.kind == Kind::Word ? findEntry("Op", first.text.text()) : findEntry("Op", literalOf(first));
        if (opcode == nullptr)
            throw BadAssembly{fmt::format("'{}' is not in the SPIR-V grammar that this build has", first.text)};
        takesArrays_ = std::string_view(opcode->name).starts_with("OpCooperativeVector");
        const std::vector<std::string_view> kinds = splitWords(opcode->operands);
        std::deque<std::string_view> expected(kinds.begin(), kinds.end());
        const auto expects = [&](std::string_view kind) {
            if (expected.empty() || expected.front() != kind) return false;
            expected.pop_front();
            return true;
        };
        if (expects("IdResultType") && head.type == 0) head.type = takeId("IdResultType");
        if (expects("IdResult") && !head.result) head.result = take().text;
        if (opcode->value == spv::OpLoad && atWord("builtin")) {
            const auto [which, type] = takeBuiltIn();
            return alias(*head.result, loadBuiltIn(body_, which, type));
        }
        const Inst* last =
            !pieces_.empty() && pieces_.back().kind == Kind::Operand ? operandOf(pieces_.back()) : nullptr;
        Words operands;
        while (!pieces_.empty()) {
            std::string_view kind = expected.empty() ? "" : expected.front();
            if (!expected.empty() && !kind.ends_with('*')) expected.pop_front();
            if (kind.ends_with('*') || kind.ends_with('?')) kind.remove_suffix(1);
            takeOperand(kind, expected, operands);
        }
        if (!placeOutsideFunction(*opcode, head, operands)) placeInFunction(*opcode, head, operands, last);
    }

    void assembleTruncate() {
        take();
        const Type* to = takeType();
        const Name result = take().text;
        const Type* from = takeType();
        alias(result, truncate(body_, takeId("IdRef"), from, to));
    }

    void alias(Name name, Id id) {
        if (!ids_.emplace(name, id).second) throw BadAssembly{fmt::format("'{}' is used before it is defined", name)};
    }

    static std::string textOf(const Words& words) {
        std::string text;
        for (size_t index = 0; index < words.size() * 4; ++index)
            text += static_cast<char>(words[index / 4] >> (index % 4 * 8));
        return text.substr(0, text.find('\0'));
    }

    bool placeOutsideFunction(const GrammarEntry& opcode, const Head& head, const Words& operands) {
        const std::string_view name = opcode.name;
        if (operands.empty() && !head.result) return false;
        if (name == "OpCapability") {
            binary_.requireCapability(operands[0]);
        } else if (name == "OpExtension") {
            binary_.requireExtension(textOf(operands));
        } else if (name == "OpExtInstImport" || name == "OpString") {
            alias(*head.result,
                  name == "OpString" ? binary_.string(textOf(operands)) : binary_.import(textOf(operands)));
        } else if (name == "OpExecutionMode" && operands.size() > 1) {
            body_.needs.executionModes.emplace(operands.begin() + 1, operands.end());
        } else if (name == "OpName" || name == "OpMemberName") {
            binary_.addOnce(Section::Names, opcode.value, operands);
        } else if (name.starts_with("OpDecorate") || name.starts_with("OpMemberDecorate")) {
            binary_.addOnce(Section::Decorations, opcode.value, operands);
        } else if (head.result && (name.starts_with("OpType") || name.starts_with("OpConstant") ||
                                   name.starts_with("OpSpecConstant"))) {
            alias(*head.result, binary_.intern(opcode.value, operands, head.type));
        } else if (name == "OpVariable" && !operands.empty() && operands[0] != spv::StorageClassFunction) {
            alias(*head.result, body_.use({binary_.addGlobal(opcode.value, operands, head.type)}).id);
        } else {
            return false;
        }
        return true;
    }

    void placeInFunction(const GrammarEntry& opcode, const Head& head, Words operands, const Inst* last) {
        const std::string_view name = opcode.name;
        if (name == "OpLabel" && head.result) return body_.beginBlock(named(*head.result));
        if (!body_.isOpen()) return;
        const bool endsInPointer = last != nullptr && last->type->is(TypeKind::Pointer);
        const std::optional<spv::StorageClass> storage = endsInPointer ? payloadStorage(name) : std::nullopt;
        Value payload;
        if (storage) {
            payload = body_.use(body_.context.globals.outgoing(*storage, last->type->element));
            store(body_, payload, load(body_, body_.value(last), last->type->element), last->type->element);
            operands.back() = payload.id;
        }
        if (opcode.value == spv::OpReportIntersectionKHR && operands.size() > 2 && last != nullptr) {
            store(body_, body_.use(body_.context.globals.outgoing(spv::StorageClassHitAttributeKHR, last->type)),
                  operands.back(), last->type);
            operands.pop_back();
        }
        if (head.result) operands.insert(operands.begin(), named(*head.result));
        if (head.type != 0) operands.insert(operands.begin(), head.type);
        if (endsBlock(name)) return body_.endBlock(opcode.value, operands);
        if (name == "OpVariable") return body_.variables.add(opcode.value, operands, body_.source);
        body_.add(opcode.value, operands);
        if (storage && !name.starts_with("OpHitObjectRecord")) {
            store(body_, body_.value(last), load(body_, payload, last->type->element), last->type->element);
        }
    }

    Body& body_;
    Binary& binary_;
    ir::Module& module_;
    const Inst* inst_;
    /// What is left of the instruction that is being read.
    Pieces pieces_;
    bool takesArrays_ = false;
    HashMap<Name, Id> ids_;
};

}  // namespace

Value writeInlineAssembly(Body& body, const Inst* inst) {
    try {
        return body.plain(Assembler(body, inst).run(), inst->type);
    } catch (const BadAssembly& failure) {
        body.context.diagnostics.report(body.source, diag::badSpirvAsm, failure.what);
        return body.plain(body.binary.newId(), inst->type);
    }
}

}  // namespace slanglens::emit::spirv
