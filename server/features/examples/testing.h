// Running a file's examples as tests.
#pragma once

#include "gradcheck/example_check.h"
#include "server/features/document.h"
#include "server/run/evaluation.h"

namespace slanglens::server {

struct ExampleResult {
    /// It has passed unless one of them is an error.
    Transcript transcript;
    /// Empty when there is none.
    std::string value;
    bool comparedValue = false;
    bool comparedGradient = false;
};

/// It is valid until the analysis changes.
class ExampleTester {
public:
    /// It reports what is wrong in the settings.
    ExampleTester(const Document& document, std::optional<uint64_t> steps, Diagnostics& diagnostics);

    /// It fails on a missed expectation, on a value or a gradient that is not finite, and on a wrong gradient.
    ExampleResult test(const eval::Example& example);

private:
    bool checkGradient(const eval::Example& example, Diagnostics& diagnostics);

    eval::Compiler compiler_;
    EvaluationOptions options_;
    gradcheck::Ledger ledger_;
};

}  // namespace slanglens::server
