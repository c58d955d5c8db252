// The `// example:` comments of a file.
#pragma once

#include "eval/expression.h"
#include "workspace/workspace.h"

namespace slanglens::eval {

inline constexpr std::string_view exampleMark = "example:";

struct Example {
    /// The function, constructor, subscript or property below it. Null when there is none: it is then never run.
    sema::Decl* function = nullptr;
    /// Among the examples of that function.
    size_t index = 0;
    /// From its first `//` to the end of its last line.
    FileRange range;
    /// What follows the mark, and then each line that continues it, without its `//`.
    std::vector<FileRange> pieces;
    /// The file that holds or includes it, and the token that follows it there.
    const syntax::ParsedFile* file = nullptr;
    size_t token = 0;
    /// A hash of the names of that file's macros.
    size_t macroNames = 0;

    /// On one line, with the expectation and `where`.
    std::string text() const;
};

/// In order. It checks nothing, and for a file with no example it costs one search of the text.
std::vector<Example> examplesOf(workspace::Workspace& workspace, sema::Module& module, FileId file);
/// Those above one function, which may be of an import.
std::vector<Example> examplesOf(workspace::Workspace& workspace, sema::Decl* function);

Reading readingOf(const Example& example);
/// For one that has a function. The result is valid until the workspace next changes, and is checked again only when
/// the example's tokens or the module's header do.
const Expression& checked(const Example& example);
/// Checks it again for an editor's cursor.
void probe(const Example& example, const sema::Probe& probe);

}  // namespace slanglens::eval
