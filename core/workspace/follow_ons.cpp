#include "workspace/follow_ons.h"

#include <algorithm>

#include "base/diagnostics/declarations.h"
#include "base/diagnostics/expressions.h"
#include "sema/check.h"
#include "sema/header.h"

namespace slanglens::workspace {
namespace {

/// The first name in quotes, without what qualifies it.
std::string_view subjectOf(std::string_view message) {
    message.remove_prefix(message.find_first_of("'`") + 1);
    message = message.substr(0, message.find_first_of("'`<"));
    return message.substr(message.rfind('.') + 1);
}

bool hasUnknownType(sema::Decl* function) {
    return std::ranges::any_of(sema::parametersOf(function),
                               [](sema::Decl* each) { return sema::typeOf(each)->hasError; });
}

bool hasSyntaxError(const LoadedModule& loaded, const sema::Decl* function) {
    const SourceManager& sources = function->program().sources();
    const FileRange header = restOfDeclaration(sources, sources.resolve(function->syntax->nameRange));
    return std::ranges::any_of(loaded.files, [&](const auto& file) {
        return std::ranges::any_of(file->diagnostics.items(), [&](const Diagnostic& error) {
            const FileRange where = sources.resolve(error.range);
            return isOfSyntax(error) && header.touches(where.file, where.begin);
        });
    });
}

}  // namespace

bool isOfSyntax(const Diagnostic& error) { return error.kind->code.starts_with("E2000"); }

FileRange restOfDeclaration(const SourceManager& sources, FileRange place) {
    if (!place.valid()) return place;
    const SourceFile& file = sources.file(place.file);
    const size_t end = std::min(file.text().find_first_of("{;", place.begin), file.text().size());
    return {place.file, file.lineStart(file.lineColumn(place.begin).line), static_cast<uint32_t>(end)};
}

bool followsFromBrokenFunction(const Diagnostic& error, std::span<const LoadedModule* const> modules) {
    // A type that is not known fits every argument. Only an error of syntax makes a call fit worse.
    const bool isOfTypes = error.kind == &diag::ambiguousCall || error.kind == &diag::ruleTypesDiffer;
    if (!isOfTypes && error.kind != &diag::callArity && error.kind != &diag::genericCallArity &&
        error.kind != &diag::noOverload)
        return false;
    const std::string_view name = subjectOf(error.message);
    bool isBroken = false;
    for (const LoadedModule* loaded : modules) {
        sema::forEachDecl(loaded->module->root, [&](sema::Decl* decl) {
            if (isBroken || decl->kind != sema::DeclKind::Function || decl->name != name || decl->syntax == nullptr)
                return;
            isBroken = isOfTypes ? hasUnknownType(decl) : hasSyntaxError(*loaded, decl);
        });
    }
    return isBroken;
}

}  // namespace slanglens::workspace
