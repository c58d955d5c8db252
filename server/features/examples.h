// Examples in the editor: what is wrong in them, and the actions that write them.
#pragma once

#include <mutex>

#include "gradcheck/reproduction.h"
#include "server/features/actions.h"

namespace slanglens::server {

struct ExpressionInputs;
struct PreviewQuery;

/// What the checker finds in the file's examples. They are comments to a compiler, so none of it is an error.
Diagnostics diagnoseExamples(const Document& document);
ExpressionInputs inputsOfExamples(const Document& document);

/// Puts `// example: TEXT` above the function, below those that it has.
TextEdit exampleAbove(const sema::Decl* function, const std::string& text);
/// A call with plain values for its arguments. Empty when some parameter has none that can be written.
std::string sampleCallOf(const Document& document, sema::Decl* function);
/// In the head of a function: an example from its signature.
std::vector<CodeAction> exampleActions(const Document& document, FileRange range);
/// Runs the example at the offset, and makes its value the expected one.
TextEdit recordedValue(const Document& document, uint32_t offset);
/// The call that gives one pixel of what the query draws, above its function.
TextEdit exampleOfPixel(const Document& document, const PreviewQuery& query, uint32_t x, uint32_t y);

/// The inputs at which gradient checks of one text of a file failed. The slow worker adds them, and the quick one
/// offers them.
class FailedChecks {
public:
    /// `checked` is in the function whose check found them.
    void add(const Document& document, uint32_t checked, std::span<const gradcheck::Reproduction> found);
    /// For the functions in the range that have a failure, or the finding of one.
    std::vector<CodeAction> actions(const Document& document, FileRange range);

private:
    struct Failure {
        /// In the function that it calls, or else in the one that was checked.
        uint32_t function = 0;
        /// In those in which it is offered too.
        std::vector<uint32_t> others;
        std::string example;
        bool operator==(const Failure&) const = default;
    };

    std::mutex mutex_;
    std::vector<Failure> failures_;
};

}  // namespace slanglens::server
