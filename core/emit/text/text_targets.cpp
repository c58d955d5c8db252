#include "emit/text/text_targets.h"

#include "ir/printer.h"

namespace slanglens::emit {
namespace {

MappedText withLineDirectives(const MappedText& code, const SourceManager& sources, Target target) {
    MappedText result;
    FileId file = FileId::None;
    uint32_t expected = 0;
    std::string_view rest = code.text;
    for (const SourceRange range : code.lines) {
        const FileRange where = sources.resolve(range);
        const uint32_t line = where.valid() ? sources.file(where.file).lineColumn(where.begin).line + 1 : expected;
        if (where.valid() && (where.file != file || line != expected)) {
            // GLSL numbers its files.
            const bool namesFile = where.file != file && target != Target::Glsl;
            result.addLine(fmt::format("#line {}{}", line,
                                       namesFile ? " " + ir::quoteString(sources.file(where.file).path()) : ""),
                           range);
            file = where.file;
        }
        expected = line + 1;
        result.addLine(rest.substr(0, rest.find('\n')), range);
        rest.remove_prefix(rest.find('\n') + 1);
    }
    return result;
}

MappedText emitFor(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    switch (module.target) {
    case Target::Hlsl: return emitHlsl(module, options, diagnostics);
    case Target::Glsl: return emitGlsl(module, options, diagnostics);
    case Target::Metal: return emitMetal(module, options, diagnostics);
    case Target::Wgsl: return emitWgsl(module, options, diagnostics);
    case Target::Cpp: return emitCpp(module, options, diagnostics);
    case Target::Cuda: return emitCuda(module, options, diagnostics);
    case Target::Torch: return emitTorch(module, options, diagnostics);
    default: throw InternalError(fmt::format("{} is not a text target", targetName(module.target)));
    }
}

}  // namespace

Code emitText(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    Code code;
    code.text = emitFor(module, options, diagnostics);
    if (options.lineDirectives && options.sources != nullptr && module.target != Target::Wgsl) {
        code.text = withLineDirectives(code.text, *options.sources, module.target);
    }
    return code;
}

}  // namespace slanglens::emit
