// Starting a written derivative: from its signature alone, or from the generated one.
#pragma once

#include "server/features/actions.h"

namespace slanglens::server {

/// The modes in which the function could get a written derivative here: `bwd`, `fwd`, both or none.
std::vector<std::string> missingRulesOf(const Document& document, sema::Decl* function);
/// The edits that declare one with an empty body.
std::vector<TextEdit> ruleSignature(sema::Decl* function, const std::string& view);
/// The edits that declare one with the generated code as its body. It has been compiled, and compared with the
/// generated derivative at seeded points. Throws `Refusal` with the reason when there is none.
std::vector<TextEdit> generatedRule(const Document& document, uint32_t offset, const std::string& view);

}  // namespace slanglens::server
