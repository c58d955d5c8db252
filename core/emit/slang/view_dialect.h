// Slang for a view, which declares the source's constants and enums, and quotes the lines that it reverses.
#pragma once

#include <map>

#include "emit/slang/dialect.h"

namespace slanglens::emit {

class ViewDialect : public SlangDialect {
public:
    ViewDialect(ir::Module& module, const SourceManager& sources, Diagnostics& diagnostics)
        : SlangDialect(module, diagnostics), sources_(sources) {}

    /// Declares those that the function mentions. It comes before any local is named.
    void declareConstantsOf(const ir::Function* function);

    void arrange(ir::Function* function) override;
    void declareGlobal(const ir::Inst* global) override;
    std::vector<std::string> prologue(const ir::Function* function) override;
    const Heading* headingOf(const ir::Inst* statement) override;
    Text label(const ir::Inst* choice, int64_t value) override;
    Text value(const ir::Inst* inst) override;
    Text operation(const ir::Inst* inst) override;

private:
    void declareConstant(const ir::Inst* value);

    const SourceManager& sources_;
    opt::Effects effects_;
    HashMap<const ir::Inst*, Heading> headings_;
    /// By the source's name and the value.
    std::map<std::pair<std::string, const ir::Inst*>, std::string> constants_;
    /// By the source's name: the namespace that stands for the enum, and the names in it.
    std::map<std::string, std::pair<std::string, NameScope>> enums_;
};

}  // namespace slanglens::emit
