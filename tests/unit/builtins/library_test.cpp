// The checker resolves the library lazily, so nothing else would find an error in a declaration that no test uses.
#include <gtest/gtest.h>

#include <string>

#include "sema/check.h"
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
    std::vector<std::string> workspaceFiles(const std::string& /*path*/) override { return {}; }
};

std::string placeOf(const SourceManager& sources, SourceRange range) {
    const FileRange where = sources.resolve(range);
    if (!where.valid()) return "somewhere";
    const SourceFile& file = sources.file(where.file);
    return fmt::format("{}:{}", file.path(), file.lineColumn(where.begin).line + 1);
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

}  // namespace
}  // namespace slanglens
