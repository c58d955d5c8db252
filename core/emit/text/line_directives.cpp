#include "emit/text/line_directives.h"

#include <fmt/core.h>

#include "base/target_info.h"
#include "ir/printer.h"

namespace slanglens::emit {

MappedText withLineDirectives(const MappedText& code, const SourceManager& sources, Target target) {
    MappedText result;
    FileId file = FileId::None;
    uint32_t expected = 0;
    std::string_view rest = code.text;
    for (const SourceRange range : code.lines) {
        const FileRange where = sources.resolve(range);
        const uint32_t line = where.valid() ? sources.file(where.file).lineColumn(where.begin).line + 1 : expected;
        if (where.valid() && (where.file != file || line != expected)) {
            const bool namesFile = where.file != file && !infoOf(target).has(TargetInfo::numbersFiles);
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

}  // namespace slanglens::emit
