// Packs of types, values and witnesses. A Pack's elements may be abstract packs, which stand for several.
#include <algorithm>
#include <array>
#include <vector>
#include "sema/terms/shapes.h"

#include "sema/header.h"
#include "sema/terms/normal_form.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

bool isAbstractPack(const Term* term) {
    if (term->kind == TermKind::PackQuery) return static_cast<PackQuery>(term->op) >= PackQuery::TrimFirst;
    return term->kind == TermKind::Expand || (term->kind == TermKind::Parameter && isPack(term->decl));
}

const Term* flatten(Program& program, Terms elements) {
    std::vector<const Term*> flat;
    for (const Term* element : elements) {
        if (element->kind == TermKind::Pack)
            flat.insert(flat.end(), element->arguments.begin(), element->arguments.end());
        else
            flat.push_back(element);
    }
    return flat.size() == 1 && isAbstractPack(flat[0]) ? flat[0] : intern(program, TermKind::Pack, nullptr, flat);
}

const Term* expandKnown(Program& program, const Term* pattern, Terms packs) {
    const size_t length = packs[0]->arguments.size();
    if (std::any_of(packs.begin(), packs.end(), [&](const Term* pack) { return pack->arguments.size() != length; })) {
        return errorType(program);
    }
    std::vector<const Term*> elements;
    for (size_t index = 0; index < length; ++index) {
        std::vector<const Term*> inner{selectElement(program, pattern, index)};
        for (const Term* pack : packs) {
            if (isAbstractPack((*pack)[index])) inner.push_back((*pack)[index]);
        }
        elements.push_back(inner.size() == 1 ? inner[0] : makeTerm(program, TermKind::Expand, inner));
    }
    return flatten(program, elements);
}

const Term* expand(Program& program, Terms arguments) {
    const Term* pattern = arguments[0];
    std::vector<const Term*> result{pattern};
    for (const Term* pack : arguments.subspan(1)) {
        if (pack->kind == TermKind::Error) return pack;
        for (const Term* driver : pack->kind == TermKind::Expand ? pack->arguments.subspan(1) : Terms(&pack, 1)) {
            if (std::find(result.begin() + 1, result.end(), driver) == result.end()) result.push_back(driver);
        }
    }
    const Terms packs = Terms(result).subspan(1);
    if (!packs.empty() &&
        std::all_of(packs.begin(), packs.end(), [](const Term* pack) { return pack->kind == TermKind::Pack; })) {
        return expandKnown(program, pattern, packs);
    }
    return pattern->kind == TermKind::Each ? (*pattern)[0] : intern(program, TermKind::Expand, nullptr, result);
}

const Term* count(Program& program, const Term* pack) {
    if (is(pack, BuiltinType::Tuple)) return makeTerm(program, TermKind::CountOf, pack->arguments.first(1));
    if (pack->kind == TermKind::Expand && pack->arguments.size() > 1)
        return makeTerm(program, TermKind::CountOf, pack->arguments.subspan(1, 1));
    if (pack->kind != TermKind::Pack) return nullptr;
    const Term* total = makeInteger(program, 0);
    for (const Term* element : pack->arguments) {
        const Term* size =
            isAbstractPack(element) ? makeTerm(program, TermKind::CountOf, {&element, 1}) : makeInteger(program, 1);
        total = makeTerm(program, TermKind::Binary, std::array{total, size}, static_cast<uint8_t>(BinaryOp::Add));
    }
    return total;
}

const Term* query(Program& program, PackQuery which, const Term* pack) {
    if (pack->kind != TermKind::Pack) return nullptr;
    const Terms elements = pack->arguments;
    const bool trims = which >= PackQuery::TrimFirst;
    if (elements.empty()) return trims ? pack : errorType(program);
    const bool atFront = which == PackQuery::First || which == PackQuery::TrimFirst;
    const Term* end = atFront ? elements.front() : elements.back();
    if (isAbstractPack(end)) return nullptr;
    return trims ? flatten(program, elements.subspan(atFront ? 1 : 0, elements.size() - 1)) : end;
}

}  // namespace

const Term* foldPack(Program& program, TermKind kind, Terms arguments, uint8_t op) {
    if (kind == TermKind::Pack) return flatten(program, arguments);
    if (kind == TermKind::Expand) return expand(program, arguments);
    const Term* pack = arguments[0];
    if (pack->kind == TermKind::Error) return pack;
    if (kind == TermKind::PackQuery && isShapeOperation(op))
        return computeShape(program, static_cast<ShapeOperation>(op), arguments).pack;
    if (kind == TermKind::Each) return pack->kind == TermKind::Expand ? (*pack)[0] : nullptr;
    return kind == TermKind::CountOf ? count(program, pack) : query(program, static_cast<PackQuery>(op), pack);
}

const Term* elementOfPack(Program& program, const Term* pack, size_t index) {
    if (index >= pack->arguments.size()) return errorType(program);
    const Term* element = (*pack)[index];
    return isAbstractPack(element) ? makeTerm(program, TermKind::Each, {&element, 1}) : element;
}

}  // namespace slanglens::sema
