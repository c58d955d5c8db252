// Slang is HLSL with pairs, pointers, array results and braces anywhere.
#pragma once

#include <string>
#include <string_view>

#include "emit/hlsl/hlsl.h"
#include "emit/slang/value_names.h"

namespace slanglens::emit {

class SlangDialect : public HlslDialect {
public:
    SlangDialect(ir::Module& module, Diagnostics& diagnostics);

    /// Whether it is printed as a `DifferentialPair`. Any other pair is a plain struct.
    virtual bool isRealPair(const ir::Type* type) const;

    /// Settles which of a function's values have names of their own.
    virtual void arrange(ir::Function* function) { takeTentativeNames(function, valueNames); }

    /// For the values that the source does not name.
    ValueNames valueNames;

    std::string typeName(const ir::Type* type) override;
    std::string fieldName(const ir::Type* type, size_t index) override;
    void declareGlobal(const ir::Inst* global) override;
    std::string local(const ir::Type* type, const std::string& name, const std::string& initial,
                      bool isMutable) override;
    std::vector<std::string> prologue(const ir::Function* function) override;
    std::string controlHints(const ir::Inst*) override { return {}; }
    Demands demandsOf(const ir::Inst* inst) override;
    bool hasCompound(const ir::Inst* operation) override { return operation->type->isNumeric(); }
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override;
    Text place(const ir::Inst* address) override;
    Text value(const ir::Inst* inst) override;
    Text operation(const ir::Inst* inst) override;

protected:
    std::string resultType(const ir::Type* type) override { return typeName(type); }
    /// Whether the reader's code declares this struct, so that it is named and not printed.
    virtual bool exists(const ir::Type* type) const;
    virtual std::string argument(const ir::Inst* call, size_t index);
    /// No local or copy may hide a name in this text.
    void reserveWordsOf(std::string_view text);

    /// See `RuleNames::wrapped`.
    HashMap<const ir::Function*, const ir::Function*> wrapped;

private:
    bool holdsRealPair(const ir::Type* type) const;
    void findPairs(const ir::Type* type);
    void markDifferentiable(const ir::Type* type);
    std::string declareDifferentiable(const ir::Type* type);
    std::string wrapperOf(const ir::Function* method, bool isForward);
    Text callByName(const ir::Inst* call);
    Text floatAtomic(const ir::Inst* inst);

    HashSet<const ir::Type*> visited_;
    /// The structs that are declared `IDifferentiable`, and for each `Differential` that is not itself, its struct.
    HashSet<const ir::Type*> differentiable_;
    HashMap<const ir::Type*, const ir::Type*> primals_;
};

/// Brings each function that is not called by name into the shape that the dialect prints. False after an error.
bool prepareForSlang(SlangDialect& dialect, Diagnostics& diagnostics);
bool isCalledByName(const ir::Function* function);
/// Without the semicolons that the printer puts after comments.
void tidyComments(std::string& text);

}  // namespace slanglens::emit
