// Inferring the generic arguments of a call from the types of its arguments.
#pragma once

#include "sema/exprs/numeric.h"

namespace slanglens::sema::exprs {

/// Fills the null entries of a generic's arguments. It only proposes: the caller still tests that each argument
/// converts to its parameter.
class Inference {
public:
    Inference(Context& context, Decl* generic, std::vector<const Term*>& arguments);

    /// `pattern` is in the generic's context. What is written to must keep its type, so it `isExact`.
    void match(const Term* pattern, const Term* actual, bool isExact);
    /// Draws on the constraints, then adds defaults and witnesses. Returns what `completeArguments` does.
    Decl* finish();

    /// A parameter that two arguments want to be different types.
    struct Conflict {
        Decl* parameter = nullptr;
        const Term* first = nullptr;
        const Term* second = nullptr;
    };
    const Conflict& conflict() const { return conflict_; }
    /// Of widening arguments to meet constraints. It counts on top of converting them.
    Cost cost() const { return cost_; }

private:
    bool isOpen(const Term* pattern) const;
    void bind(Decl* parameter, const Term* actual, bool isExact);
    Type join(Type left, Type right);
    void matchReference(const Term* pattern, const Term* actual, bool isExact);
    void matchSupertypes(const Term* pattern, Type actual);
    void matchList(Terms patterns, Terms actuals);
    void matchExpansion(const Term* pattern, const Term* actual, bool isExact);
    void matchSum(const Term* pattern, const Term* actual);
    void useConstraints();
    bool widenToConform(Decl* constraint);

    enum class Binding : uint8_t { Given, Open, Loose, Exact };

    Context& context_;
    Decl* generic_;
    Decls parameters_;
    std::vector<const Term*>& arguments_;
    std::vector<Binding> bindings_;
    /// The vector length that a scalar argument suggests when nothing else decides it.
    std::vector<Decl*> lengthsOfScalars_;
    /// While one element of a pack is matched, what each pack parameter's element is.
    std::vector<std::pair<Decl*, const Term*>>* elements_ = nullptr;
    Conflict conflict_;
    Cost cost_ = 0;
};

/// Whether the term names a generic parameter whose argument is null.
bool mentionsUnknown(const Term* term, Terms arguments);

}  // namespace slanglens::sema::exprs
