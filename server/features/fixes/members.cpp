// The fix that writes the members that an interface requires.
#include <algorithm>

#include "sema/conformance.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/describe.h"
#include "server/system/text.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

bool isWritten(Decl* owner, Decl* requirement) {
    const sema::LookupResult members = sema::lookupMember(owner, sema::thisTypeOf(owner), requirement->name);
    return std::any_of(members.begin(), members.end(), [&](const sema::Found& found) {
        if (sema::isRequirement(found.decl)) return false;
        return !isCallable(requirement) || !isCallable(found.decl) ||
               sema::parametersOf(found.decl).size() == sema::parametersOf(requirement).size();
    });
}

/// The requirement as the interface writes it, with the interface's arguments for its parameters and empty bodies.
/// With `returns`, those give a default value.
std::string stubOf(Decl* requirement, sema::Type interface, const std::string& indent, bool returns) {
    const sema::Type type =
        requirement->kind == DeclKind::Variable
            ? sema::substitute(requirement->program(), sema::typeOf(requirement), interface->arguments)
            : nullptr;
    if (type != nullptr) return fmt::format("static const {} {} = {{}};", sema::toString(type), requirement->name);
    if (requirement->kind == DeclKind::AssociatedType) return fmt::format("typealias {} = void;", requirement->name);

    const std::string written(textOf(requirement->program().sources(), extentOf(requirement)));
    const bool isStorage = requirement->kind == DeclKind::Property || requirement->kind == DeclKind::Subscript;
    std::string text;
    size_t copied = 0;
    for (const syntax::Token& token : syntax::lexWithComments(FileId::None, written)) {
        if (token.startsLine && !text.empty()) {
            text += '\n' + indent;
        } else {
            text += written.substr(copied, token.range.begin - copied);
        }
        copied = token.range.end;
        std::string spelled = written.substr(token.range.begin, copied - token.range.begin);
        for (const Decl* parameter : sema::genericParameters(interface->decl)) {
            if (parameter->kind != DeclKind::Constraint && parameter->name == spelled)
                spelled = sema::toString((*interface)[parameter->index]);
        }
        if (token.kind == syntax::TokenKind::Semicolon) {
            const bool hasValue = returns && requirement->kind != DeclKind::Constructor &&
                                  sema::toString(sema::typeOf(requirement)) != "void";
            if (!isStorage) {
                spelled = fmt::format("\n{0}{{\n{1}{0}}}", indent, hasValue ? indent + "    return {};\n" : "");
            } else {
                const std::string body = hasValue && !trimmed(text).ends_with("set") ? " { return {}; }" : " { }";
                spelled = written.ends_with(';') ? " { get" + body + " }" : body;
            }
        }
        text += spelled;
    }
    return text;
}

/// Behind the attributes.
std::string madePublic(std::string stub) {
    size_t at = 0;
    while (stub[at] == '[') at = stub.find_first_not_of("] \t\n", stub.find(']', at));
    return stub.find("public ") == std::string::npos ? stub.insert(at, "public ") : stub;
}

}  // namespace

void fixMissingMembers(const Problem& problem, const Diagnostics& all) {
    if (!problem.is("E38100")) return;
    const SourceManager& sources = problem.document.sources();
    Decl* owner = declarationAround(problem.document, problem.range.begin);
    const FileRange extent = extentOf(owner);
    const std::string_view text = textOf(sources, extent);
    const size_t close = text.rfind('}');
    if ((owner->kind != DeclKind::Struct && owner->kind != DeclKind::Extension) || close == std::string_view::npos)
        return;
    const auto isReported = [&](const Decl* requirement) {
        return std::any_of(all.items().begin(), all.items().end(), [&](const Diagnostic& other) {
            return other.kind == problem.diagnostic.kind && contains(extent, sources.resolve(other.range)) &&
                   other.message.find(requirement->name.text()) != std::string::npos;
        });
    };

    const std::string outer = indentAt(sources, extent);
    const std::vector<Decl*> members = writtenMembersOf(owner);
    std::string indent = members.empty() ? outer : indentAt(sources, extentOf(members.back()));
    if (indent == outer) indent += "    ";
    std::vector<std::pair<Decl*, sema::Type>> missing;
    for (const sema::Conformance& conformance : sema::conformancesOf(owner, sema::thisTypeOf(owner))) {
        if (!sema::isRefTo(conformance.interface, DeclKind::Interface)) continue;
        for (Decl* requirement : writtenMembersOf(conformance.interface->decl)) {
            if (requirement->syntax->body != nullptr || !isReported(requirement) || isWritten(owner, requirement))
                continue;
            missing.emplace_back(requirement, conformance.interface);
        }
    }
    if (missing.empty()) return;
    const auto last = static_cast<uint32_t>(text.find_last_not_of(" \t\r\n", close - 1) + 1);
    // Not every type has a default value.
    for (const bool returns : {true, false}) {
        std::string stubs;
        for (const auto& [requirement, interface] : missing) {
            const std::string stub = stubOf(requirement, interface, indent, returns);
            stubs += (members.empty() && stubs.empty() ? "\n" : "\n\n") + indent +
                     (owner->has(syntax::Modifier::Public) ? madePublic(stub) : stub);
        }
        TextEdit edit = insertion(sources, extent.file, extent.begin + last, stubs + '\n' + outer);
        edit.range.end = extent.begin + static_cast<uint32_t>(close);
        problem.offer("Implement the missing members", {edit}, returns ? Effect::None : Effect::LeavesWork);
    }
}

}  // namespace slanglens::server
