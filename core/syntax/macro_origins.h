// Where in a macro's body a syntax error is. Tokens have only the place of the macro's use, so the rare file with
// such an error is read once more.
#pragma once

#include "syntax/parsed_file.h"
#include "syntax/preprocessor.h"

namespace slanglens::syntax {

/// As `preprocess`, but a token of a macro's body has the range where it is written.
Preprocessed preprocessKeepingOrigins(SourceManager& sources, FileId file, const PreprocessorOptions& options);

/// Moves the errors of the header and of macro calls into the body of the macro that has them, as slangc shows them,
/// unless that is in another file. A note marks the use.
void moveErrorsIntoMacros(ParsedFile& file, const PreprocessorOptions& options);

}  // namespace slanglens::syntax
