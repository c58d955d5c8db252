// The checker resolves the library lazily, so nothing else would find an error in a declaration that no test uses.
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "base/words.h"
#include "builtins/library.h"
#include "sema/check.h"
#include "sema/decls/declare.h"
#include "sema/lookup.h"
#include "syntax/parsed_file.h"
#include "workspace/paths.h"
#include "workspace/workspace.h"

namespace slanglens {
namespace {

class EmptyHost : public workspace::Host {
public:
    std::string canonical(const std::string& path) override { return path; }
    bool exists(const std::string& /*path*/) override { return false; }
    std::optional<std::string> read(const std::string& /*path*/) override { return std::nullopt; }
    workspace::FileOptions optionsFor(const std::string& /*path*/) override { return {}; }
    std::vector<std::string> findBySuffix(const std::string& /*path*/, const std::string& /*suffix*/) override {
        return {};
    }
    std::vector<workspace::FileList> workspaceFiles(const std::string& /*path*/) override { return {}; }
};

std::string placeOf(const SourceManager& sources, SourceRange range) {
    const FileRange where = sources.resolve(range);
    if (!where.valid()) return "somewhere";
    const SourceFile& file = sources.file(where.file);
    return fmt::format("{}:{}", file.path(), file.lineColumn(where.begin).line + 1);
}

std::string outlineOf(const SourceManager& sources, const syntax::Decl& decl) {
    return fmt::format("{} {} {} {} {}", placeOf(sources, decl.nameRange), decl.name, decl.modifiers.attributes.size(),
                       decl.genericParameters.size(), decl.range.last - decl.range.first);
}

TEST(Library, EveryDeclarationAndBodyChecksClean) {
    EmptyHost host;
    workspace::Workspace workspace(host);
    sema::Module& library = *workspace.program().core();

    const Diagnostics diagnostics = workspace.diagnosticsOf(library);

    std::string report;
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        report += fmt::format("{}: {}: {}\n", placeOf(workspace.sources(), diagnostic.range), diagnostic.kind->code,
                              diagnostic.message);
    }
    EXPECT_TRUE(report.empty()) << report;
    EXPECT_GT(workspace.program().bodiesChecked, 1000U);
}

TEST(Library, PartsHoldEveryDeclarationOfTheFiles) {
    EmptyHost host;
    workspace::Workspace workspace(host);
    const SourceManager& sources = workspace.sources();
    std::multiset<std::string> written;
    for (const builtins::LibraryFile& file : builtins::library().files) {
        if (!builtins::isCompiledAlone(file)) continue;
        const std::string path = workspace::builtinPath(file.name);
        const syntax::ParsedFile* whole = workspace.parsedFileOf(*workspace.moduleOf(path), workspace.findFile(path));
        for (const syntax::Decl* decl : whole->root->members) written.insert(outlineOf(sources, *decl));
    }

    std::multiset<std::string> loaded;
    for (const sema::Decl* decl : sema::membersOf(workspace.program().core()->root))
        loaded.insert(outlineOf(sources, *decl->syntax));

    EXPECT_TRUE(loaded == written);
    EXPECT_GT(loaded.size(), 1000U);
}

void collectKnown(sema::Decl* scope, std::multiset<KnownType>& types, std::set<std::string>& namesWithRole) {
    for (sema::Decl* member : sema::membersOf(scope)) {
        types.insert(member->known);
        if (member->role != FunctionRole::None) namesWithRole.insert(member->name.str());
        if (sema::isTypeScope(member) || sema::isGlobalScope(member)) collectKnown(member, types, namesWithRole);
    }
}

// A declaration that is renamed would otherwise lose its meaning in silence.
TEST(Library, DeclaresEveryKnownTypeAndEveryFunctionWithARole) {
    EmptyHost host;
    workspace::Workspace workspace(host);
    std::multiset<KnownType> types;
    std::set<std::string> names;

    collectKnown(workspace.program().core()->root, types, names);

    for (const KnownTypeInfo& row : knownTypes()) {
        if (row.name.empty()) continue;
        EXPECT_EQ(types.count(row.tag), 1U) << row.name;
    }
    for (const FunctionRoleInfo& row : functionRoles()) {
        forEachWord(row.names, [&](std::string_view word) {
            const auto matches = [&](const std::string& name) {
                return word.ends_with('*') ? name.starts_with(word.substr(0, word.size() - 1)) : name == word;
            };
            EXPECT_TRUE(std::ranges::any_of(names, matches)) << word;
        });
    }
}

TEST(Library, ANameLoadsOnlyItsOwnDeclarations) {
    EmptyHost host;
    workspace::Workspace workspace(host);
    sema::Decl* root = workspace.program().core()->root;
    const std::vector<sema::Decl*>& members = sema::containerOf(root).members;
    const size_t atStart = members.size();

    const size_t overloads = sema::lookupGlobal(root, Name("sin")).size();

    EXPECT_LT(atStart, 100U);
    EXPECT_GE(overloads, 3U);
    EXPECT_EQ(members.size(), atStart + overloads);
}

}  // namespace
}  // namespace slanglens
