#include "lower/body/frame.h"

#include <algorithm>

namespace slanglens::lower {
namespace {

using sema::TermKind;

bool hasFreeEach(const sema::Term* term) {
    if (term->kind == TermKind::Each) return true;
    return term->kind != TermKind::Expand && std::any_of(term->arguments.begin(), term->arguments.end(), hasFreeEach);
}

}  // namespace

Frame::Frame(Context& owner, ir::Function* target, sema::DeclRef ref)
    : context(owner),
      module(owner.module),
      out(owner, target->body),
      function(target),
      decl(ref->decl),
      arguments(ref->arguments),
      isLibrary(sema::isInLibrary(ref->decl)) {
    at(decl->range);
}

const sema::Term* Frame::close(const sema::Term* term) {
    if (!packIndex || !hasFreeEach(term)) {
        return term->hasParameters ? sema::substitute(context.program, term, arguments) : term;
    }
    if (term->kind == TermKind::Each) {
        const sema::Term* pack = close((*term)[0]);
        if (pack->kind != TermKind::Pack || *packIndex >= pack->arguments.size()) {
            context.fail(diag::unsupported, "expanding packs of different lengths together");
        }
        return (*pack)[*packIndex];
    }
    std::vector<const sema::Term*> parts;
    for (const sema::Term* part : term->arguments) parts.push_back(close(part));
    if (term->kind == TermKind::Ref) return sema::makeRef(term->decl, parts);
    if (term->kind == TermKind::Opened) return sema::intern(context.program, term->kind, term->decl, parts);
    return sema::makeTerm(context.program, term->kind, parts, term->op);
}

void Frame::at(SourceRange range) {
    if (!range.valid()) return;
    out.range = range;
    if (!isLibrary) context.where = range;
}

}  // namespace slanglens::lower
