// Declarations may come in any order, so a first reading makes each of them, and later ones fill them in.
#include "ir/parser.h"

#include <map>

#include "ir/printer.h"
#include "ir/scanner.h"
#include "ir/text_names.h"

namespace slanglens::ir {
namespace {

template <typename Thing>
using Table = std::map<std::string_view, Thing*>;

/// Types, constants and annotations.
class TermParser {
public:
    TermParser(std::string_view text, Module& module) : in(text), module(module) {}

    Scanner in;
    Module& module;
    Table<Type> structs;
    Table<Inst> globals;
    Table<Inst> locals;

    template <typename Thing>
    Thing* named(const Table<Thing>& table, char mark = '\'') {
        const std::string_view key = in.identifier(mark).key;
        const auto found = table.find(key);
        if (found == table.end()) in.fail(fmt::format("'{}' is not declared", key));
        return found->second;
    }

    const Type* type() {
        const Type* result = baseType();
        // An annotation's bracket has a blank before it, and an array's has none.
        for (size_t end = in.position;; end = in.position) {
            if (in.peek() == '[' && in.position == end) {
                result = arrayOf(result);
            } else if (const std::optional<AddressSpace> space = pointerSuffix()) {
                result = module.pointerType(result, *space);
            } else {
                return result;
            }
        }
    }

    Inst* value() {
        if (in.take("%")) return named(locals, '.');
        if (in.take("@")) return named(globals);
        if (in.peek() == '"') return module.string(in.string());
        if (const std::optional<Scalar> number = bareScalar()) return module.constant(*number);
        const Type* whole = type();
        in.expect("(");
        Inst* constant = contentsOf(whole);
        in.expect(")");
        return constant;
    }

    std::vector<Inst*> values() {
        std::vector<Inst*> all;
        do all.push_back(value());
        while (in.take(","));
        return all;
    }

    /// After its opening bracket.
    Annotation annotation() {
        const std::string_view spelling = in.word(":-");
        const std::optional<AnnotationKind> kind = AnnotationKind::parse(spelling);
        if (!kind) in.fail(fmt::format("there is no annotation '{}'", spelling));
        Annotation result{*kind, {}};
        if (in.take("(")) {
            do result.arguments.push_back(argument());
            while (in.take(","));
            in.expect(")");
        }
        in.expect("]");
        return result;
    }

    Annotations annotations() {
        Annotations all;
        while (in.take("[")) all.push_back(annotation());
        return all;
    }

    void annotate(Inst* inst) {
        for (Annotation& each : annotations()) module.annotate(inst, std::move(each));
    }

    KnownType knownType() {
        for (const KnownTypeInfo& row : knownTypes()) {
            if (row.tag != KnownType::None && in.take(knownTagName(row.tag))) return row.tag;
        }
        in.fail("expected the tag of a known type");
    }

private:
    const Type* baseType() {
        if (in.take("void")) return module.voidType();
        if (in.take("string")) return module.stringType();
        if (in.take("pair")) {
            in.expect("<");
            const Type* primal = type();
            in.expect(">");
            if (module.differentialOf(primal) == nullptr) in.fail("the type has no differential");
            return module.pairOf(primal);
        }
        const size_t start = in.position;
        const std::string_view name = in.word();
        if (const std::optional<OpaqueKind> kind = findOpaqueKind(name)) return opaqueType(*kind);
        if (const Type* numeric = numericType(name)) return numeric;
        in.position = start;
        return named(structs);
    }

    const Type* numericType(std::string_view name) {
        for (size_t index = 0; index < scalarKindCount; ++index) {
            const auto kind = static_cast<ScalarKind>(index);
            if (!name.starts_with(scalarName(kind))) continue;
            const std::string_view shape = name.substr(scalarName(kind).size());
            if (shape.find_first_not_of("0123456789x") != std::string_view::npos) continue;
            if (shape.empty()) return module.scalarType(kind);
            const size_t cross = shape.find('x');
            const auto count = in.numberOf<uint32_t>(shape.substr(0, cross));
            if (cross == std::string_view::npos) return module.vectorType(kind, count);
            return module.matrixType(kind, count, in.numberOf<uint32_t>(shape.substr(cross + 1)));
        }
        return nullptr;
    }

    const Type* opaqueType(OpaqueKind kind) {
        Type parts;
        if (in.take("<")) {
            do {
                if (in.peek() == '"')
                    parts.name = in.string();
                else if (in.take("known"))
                    parts.known = knownType();
                else if (in.startsNumber())
                    parts.arguments.push_back(in.integer());
                else
                    parts.element = type();
            } while (in.take(","));
            in.expect(">");
        }
        return module.opaqueType(kind, parts.element, parts.arguments, parts.name, parts.known);
    }

    const Type* arrayOf(const Type* element) {
        in.expect("[");
        const uint32_t count = in.startsNumber() ? in.numberOf<uint32_t>(in.word()) : unsized;
        Inst* length = in.take("@") ? named(globals) : nullptr;
        in.expect("]");
        return module.arrayType(element, count, length);
    }

    std::optional<AddressSpace> pointerSuffix() {
        const size_t start = in.position;
        const std::string_view name = in.word();
        if (in.take("*")) {
            const std::optional<AddressSpace> space = name.empty() ? AddressSpace::Function : findAddressSpace(name);
            if (!space) in.fail(fmt::format("there is no address space '{}'", name));
            return space;
        }
        in.position = start;
        return std::nullopt;
    }

    Scalar scalarOf(ScalarKind kind, std::string_view text) const {
        if (isFloat(kind)) return Scalar::ofReal(kind, in.numberOf<double>(text));
        if (isSignedInteger(kind)) return Scalar::ofInteger(kind, in.numberOf<int64_t>(text));
        return Scalar::ofInteger(kind, static_cast<int64_t>(in.numberOf<uint64_t>(text)));
    }

    std::optional<Scalar> bareScalar() {
        const size_t start = in.position;
        const bool isNumber = in.startsNumber() || in.peek() == '-';
        const std::string_view text = in.numeral();
        if (text == "true" || text == "false") return Scalar::ofBool(text == "true");
        if (!isNumber && text != "inf" && text != "nan") {
            in.position = start;
            return std::nullopt;
        }
        if (text.ends_with('u')) return scalarOf(ScalarKind::UInt32, text.substr(0, text.size() - 1));
        return scalarOf(text.find_first_of(".en") != std::string_view::npos ? ScalarKind::Float : ScalarKind::Int32,
                        text);
    }

    /// What stands between the parentheses of a constant.
    Inst* contentsOf(const Type* whole) {
        if (in.take("undefined")) return module.undefined(whole);
        if (whole->is(TypeKind::Scalar)) return module.constant(scalarOf(whole->scalar, in.numeral()));
        const std::vector<Inst*> parts = values();
        if (!std::ranges::all_of(parts, isConstant)) in.fail("a constant has only constant parts");
        const bool isSplat = parts.size() == 1 && !whole->is(TypeKind::Struct) && !whole->is(TypeKind::Opaque) &&
                             (whole->count != 1 || parts[0]->type != whole->element);
        return module.aggregate(isSplat ? Op::Splat : Op::Construct, whole, parts);
    }

    Annotation::Argument argument() {
        Annotation::Argument result;
        const bool isNamed = in.peek() == '@' || in.peek() == '"';
        if (in.take("@")) result.global = named(globals);
        if (in.peek() == '"') result.text = in.string();
        if (!isNamed || in.take("=")) result.value = value()->value;
        return result;
    }
};

class BodyParser {
public:
    BodyParser(TermParser& terms, const Table<Function>& functions)
        : terms_(terms), in_(terms.in), module_(terms.module), functions_(functions) {}

    /// Up to a closing brace or a case's label.
    void region(Region* into) {
        for (in_.endLine(); !endsRegion(); in_.endLine()) into->insert(instruction());
    }

private:
    bool endsRegion() {
        if (!in_.nextLine()) in_.fail("expected '}'");
        const size_t start = in_.position;
        const bool ends = in_.take("}") || in_.take("case") || in_.take("default");
        in_.position = start;
        return ends;
    }

    Inst* instruction() {
        if (!in_.take("%")) return in_.take("if") ? control(Op::If, {}) : operation(module_.voidType());
        const Scanner::Identifier label = in_.identifier('.');
        in_.expect(":");
        for (const Op op : {Op::Loop, Op::Switch, Op::Block}) {
            if (in_.take(mnemonicOf(op))) return control(op, label.key);
        }
        const Type* type = terms_.type();
        in_.expect("=");
        Inst* inst = operation(type);
        if (std::isdigit(label.key[0]) == 0 && !isNamedByText(inst->op)) inst->name = label.name;
        define(label.key, inst);
        return inst;
    }

    void define(std::string_view key, Inst* inst) {
        if (!terms_.locals.emplace(key, inst).second) in_.fail(fmt::format("'%{}' is defined twice", key));
    }

    Op opcode() {
        const std::string_view mnemonic = in_.word();
        const Op* found = std::ranges::find(allOps, mnemonic, mnemonicOf);
        if (found == std::end(allOps) || effectOf(*found) == Effect::Control)
            in_.fail(fmt::format("'{}' is no instruction here", mnemonic));
        return *found;
    }

    bool startsOperands() {
        const size_t start = in_.position;
        const bool isOther = std::string_view("\n#[").find(in_.peek()) != std::string_view::npos || in_.take("asm");
        in_.position = start;
        return !isOther;
    }

    Inst* operation(const Type* type) {
        Inst* inst = module_.makeInst(opcode(), type);
        if (inst->op == Op::Call) {
            inst->callee = terms_.named(functions_);
            in_.expect("(");
            if (in_.peek() != ')') module_.setOperands(inst, terms_.values());
            in_.expect(")");
            return inst;
        }
        if (inst->op == Op::Break || inst->op == Op::Continue) {
            inst->target = terms_.value();
            return inst;
        }
        if (isNamedByText(inst->op)) inst->name = in_.string();
        if (startsOperands()) module_.setOperands(inst, terms_.values());
        if (operandCountOf(inst->op).value_or(inst->operandCount()) != inst->operandCount())
            in_.fail("the number of operands is wrong");
        if (in_.take(".")) inst->immediate = inst->op == Op::Swizzle ? swizzle() : fieldIndex(inst);
        if (in_.take("#")) inst->immediate = in_.integer();
        if (in_.take("asm")) inst->assembly = module_.arena().copy(pieces());
        terms_.annotate(inst);
        return inst;
    }

    int64_t swizzle() {
        std::vector<uint32_t> indices;
        for (const char letter : in_.word())
            indices.push_back(static_cast<uint32_t>(std::string_view("xyzw").find(letter)));
        if (indices.size() < 2 || indices.size() > 4 || std::ranges::max(indices) > 3)
            in_.fail("expected two to four of 'xyzw'");
        return packSwizzle(indices);
    }

    int64_t fieldIndex(const Inst* access) {
        if (access->op != Op::Field && access->op != Op::FieldAddress) in_.fail("this instruction names no field");
        const Type* whole = access->operand(0)->type;
        const std::vector<Field>& fields = (whole->is(TypeKind::Pointer) ? whole->element : whole)->fields;
        const auto found = std::ranges::find(fields, in_.identifier().name, &Field::name);
        if (found == fields.end()) in_.fail("there is no such field");
        return found - fields.begin();
    }

    std::vector<AsmPiece> pieces() {
        std::vector<AsmPiece> all;
        for (in_.expect("{"); !in_.take("}");) all.push_back(piece());
        return all;
    }

    AsmPiece piece() {
        using Kind = AsmPiece::Kind;
        static constexpr std::pair<std::string_view, Kind> marks[] = {{"=", Kind::Equals},     {":", Kind::Colon},
                                                                      {"|", Kind::Bar},        {"(", Kind::LeftParen},
                                                                      {")", Kind::RightParen}, {";", Kind::Semicolon}};
        for (const auto& [mark, kind] : marks) {
            if (in_.take(mark)) return {kind};
        }
        if (in_.take("%")) return {Kind::Id, in_.identifier().name};
        if (in_.take("$")) return {.kind = Kind::Operand, .value = in_.integer()};
        if (in_.startsNumber()) return {.kind = Kind::Integer, .value = in_.integer()};
        if (in_.peek() == '"') return {Kind::String, in_.string()};
        if (!in_.take("<")) return {Kind::Word, in_.identifier().name};
        const AsmPiece type{.kind = Kind::Type, .type = terms_.type()};
        in_.expect(">");
        return type;
    }

    Inst* control(Op op, std::string_view label) {
        const size_t regionCount = op == Op::Switch ? 0 : op == Op::Block ? 1 : 2;
        Inst* inst = module_.makeInst(op, module_.voidType(), {}, regionCount);
        if (!label.empty()) define(label, inst);
        if (operandCountOf(op) == 1) module_.setOperands(inst, std::array{terms_.value()});
        if (in_.take("at most")) inst->immediate = in_.integer();
        terms_.annotate(inst);
        in_.expect("{");
        if (op == Op::Switch)
            cases(inst);
        else
            region(inst->regions[0]);
        in_.expect("}");
        if (regionCount == 2 && in_.take(op == Op::If ? "else" : "continuing")) {
            in_.expect("{");
            region(inst->regions[1]);
            in_.expect("}");
        }
        return inst;
    }

    void cases(Inst* owner) {
        std::vector<Region*> regions;
        while (in_.nextLine() && in_.peek() != '}') {
            Region* each = regions.emplace_back(module_.makeRegion(owner));
            each->isDefault = in_.take("default");
            if (!each->isDefault) in_.expect("case");
            std::vector<int64_t> labels;
            if (!each->isDefault) labels.push_back(in_.integer());
            while (in_.take(",")) labels.push_back(in_.integer());
            each->labels = module_.arena().copy(labels);
            in_.expect(":");
            region(each);
        }
        owner->regions = module_.arena().copy(regions);
    }

    TermParser& terms_;
    Scanner& in_;
    Module& module_;
    const Table<Function>& functions_;
};

class Parser {
public:
    Parser(std::string_view text, Module& module) : terms_(text, module), in_(terms_.in), module_(module) {}

    void run() {
        while (in_.nextLine()) declare();
        // A pair needs its type's differential, so the heads of all structs come before any field.
        for (auto& [type, position] : structs_) {
            in_.position = position;
            structHead(type);
            position = in_.position;
        }
        readEach(structs_, &Parser::fields);
        readEach(globals_, &Parser::global);
        readEach(definitions_, &Parser::function);
    }

private:
    /// With the position after each one's name.
    template <typename Thing>
    using Pending = std::vector<std::pair<Thing*, size_t>>;

    template <typename Thing>
    void readEach(const Pending<Thing>& pending, void (Parser::*read)(Thing*)) {
        for (const auto& [thing, position] : pending) {
            in_.position = position;
            (this->*read)(thing);
            in_.endLine();
        }
    }

    template <typename Thing>
    Thing* add(Table<Thing>& table, Pending<Thing>& pending, Thing* thing) {
        const Scanner::Identifier identifier = in_.identifier();
        if (!table.emplace(identifier.key, thing).second)
            in_.fail(fmt::format("'{}' is declared twice", identifier.key));
        thing->name = identifier.name;
        pending.emplace_back(thing, in_.position);
        return thing;
    }

    void declare() {
        if (in_.take("struct")) {
            add(terms_.structs, structs_, module_.makeStruct({}));
        } else if (in_.take("global")) {
            in_.expect("@");
            add(terms_.globals, globals_, module_.addGlobal({}, module_.voidType(), AddressSpace::Private));
        } else {
            Function* function = module_.addFunction({}, module_.voidType());
            if (in_.take("root")) module_.roots.push_back(function);
            function->isBuiltin = in_.take("builtin");
            function->isDifferentiable = in_.take("differentiable");
            in_.expect("func");
            add(functions_, definitions_, function);
        }
        in_.skipBlock();
    }

    void structHead(Type* type) {
        type->isPair = in_.take("pair");
        type->isDifferentiablePointer = in_.take("pointer");
        if (in_.take("known")) type->known = terms_.knownType();
        if (in_.take("of")) type->tensorElement = terms_.type();
        if (in_.take("differential")) type->differential = terms_.type();
        type->annotations = terms_.annotations();
        in_.expect("{");
    }

    void fields(Type* type) {
        for (in_.endLine(); in_.nextLine() && in_.peek() != '}'; in_.endLine()) {
            Field& field = type->fields.emplace_back(Field{in_.identifier().name});
            in_.expect(":");
            field.type = terms_.type();
            if (in_.take("derivative")) field.derivative = static_cast<int>(in_.integer());
            if (in_.take("by_row")) field.matrixLayout = MatrixLayout::RowMajor;
            if (in_.take("by_column")) field.matrixLayout = MatrixLayout::ColumnMajor;
            field.annotations = terms_.annotations();
        }
        in_.expect("}");
    }

    void global(Inst* inst) {
        in_.expect(":");
        inst->type = terms_.type();
        if (!inst->type->is(TypeKind::Pointer)) in_.fail("a global's type is a pointer");
        if (in_.take("=")) module_.setOperands(inst, terms_.values());
        terms_.annotate(inst);
    }

    void function(Function* function) {
        terms_.locals.clear();
        in_.expect("(");
        while (!in_.take(")")) {
            if (!function->parameters.empty()) in_.expect(",");
            parameter(function);
        }
        if (in_.take("->")) {
            function->isResultDifferentiable = !in_.take("no_diff") && function->isDifferentiable;
            const bool hasAnnotations = in_.take("(");
            function->result = terms_.type();
            if (hasAnnotations) function->resultAnnotations = terms_.annotations();
            if (hasAnnotations) in_.expect(")");
        }
        while (in_.take("[")) {
            if (!takeFact(function)) function->annotations.push_back(terms_.annotation());
        }
        if (in_.take("{")) {
            BodyParser(terms_, functions_).region(function->body);
            in_.expect("}");
        } else {
            function->body = nullptr;
        }
    }

    void parameter(Function* function) {
        const bool isDifferentiable = !in_.take("no_diff") && function->isDifferentiable;
        Direction direction = Direction::In;
        if (in_.take("out")) direction = Direction::Out;
        if (in_.take("inout")) direction = Direction::InOut;
        if (in_.take("ref")) direction = Direction::Ref;
        in_.expect("%");
        const Scanner::Identifier label = in_.identifier('.');
        in_.expect(":");
        const Name name = std::isdigit(label.key[0]) != 0 ? Name() : label.name;
        Inst* added = terms_.locals[label.key] = module_.addParameter(function, name, terms_.type(), direction);
        added->isDifferentiable = isDifferentiable;
        terms_.annotate(added);
    }

    /// A stage, or a link to another function, after its opening bracket.
    bool takeFact(Function* function) {
        const size_t start = in_.position;
        const auto link = [&](std::string_view relation, Function*& other) {
            if (!in_.take(relation)) return false;
            other = terms_.named(functions_);
            return true;
        };
        if (link("forward of", function->primal)) {
            function->derivation = Derivation::Forward;
        } else if (link("backward of", function->primal)) {
            function->derivation = Derivation::Backward;
        } else if (!link("forward rule", function->forwardRule) && !link("backward rule", function->backwardRule) &&
                   !link("substitute", function->primalSubstitute) &&
                   !link("patch constants", function->patchConstants)) {
            const std::optional<Stage> stage = parseStage(in_.word(":-"));
            if (!stage || in_.peek() != ']') {
                in_.position = start;
                return false;
            }
            function->stage = stage;
        }
        in_.expect("]");
        return true;
    }

    TermParser terms_;
    Scanner& in_;
    Module& module_;
    Table<Function> functions_;
    Pending<Type> structs_;
    Pending<Inst> globals_;
    Pending<Function> definitions_;
};

}  // namespace

void parse(std::string_view text, Module& module) { Parser(text, module).run(); }

}  // namespace slanglens::ir
