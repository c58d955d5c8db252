// Fuzzes the parser with the checker. What follows a form feed in the input is the module `other`.
#include <cstdint>
#include <cstdlib>

#include "tests/support/memory_host.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace slanglens;
    // As in an editor, one workspace sees every text. That also spares each run the loading of the library.
    static test::MemoryHost host;
    static workspace::Workspace workspace(host);

    const std::string text(data, data + size);
    const size_t cut = std::min(text.find('\f'), size);
    host.files = {{"/main.slang", text.substr(0, cut)}, {"/other.slang", text.substr(cut)}};
    for (const auto& file : host.files) workspace.fileChanged(file.first);

    const Diagnostics diagnostics = workspace.diagnosticsOf(*workspace.moduleOf("/main.slang"));
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        const FileRange where = workspace.sources().resolve(diagnostic.range);
        if (!where.valid()) continue;
        if (where.begin > where.end || where.end > workspace.sources().file(where.file).text().size()) std::abort();
    }
    return 0;
}
