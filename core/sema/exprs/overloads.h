// Choosing among the functions that a name may mean.
#pragma once

#include "sema/decls/state.h"
#include "sema/exprs/inference.h"
#include "sema/exprs/numeric.h"

namespace slanglens::sema::exprs {

struct Candidate {
    /// How far it got, in order.
    enum class Status : uint8_t { NotCallable, WrittenArguments, Arity, Inference, Conversion, Applicable };
    Status status = Status::NotCallable;
    Found found;
    std::vector<const Term*> genericArguments;
    /// With the derivatives that the call asks for.
    const Term* callable = nullptr;
    Signature signature;
    Cost cost = 0;

    /// `fwd_diff(S.f)(s, ...)`: the first argument is `this`.
    bool takesSelfAsArgument = false;
    /// `fwd_diff(s.f)(...)`: the pair that is the first parameter is made from `s`.
    bool pairsSelf = false;
    /// How many arguments each parameter takes: none for a default, any number for a pack.
    std::vector<uint32_t> counts;
    /// Arguments that were opened or wrapped to infer a generic type. Empty when there are none.
    std::vector<Operand> adjusted;

    size_t failedArgument = 0;
    Type failedType = nullptr;
    Decl* failedParameter = nullptr;
    Inference::Conflict conflict;
};

class OverloadResolver {
public:
    OverloadResolver(Context& context, const Group& group, Operands arguments);

    /// Null when none fits or several are equally good.
    const Candidate* best() const { return best_.size() == 1 ? best_.front() : nullptr; }
    bool isAmbiguous() const { return best_.size() > 1; }
    const std::vector<Candidate>& candidates() const { return candidates_; }
    void reportFailure(SourceRange range) const;

private:
    void evaluate(Candidate& candidate);
    bool distribute(Candidate& candidate) const;
    bool infer(Candidate& candidate);
    const Expr* adjustForInference(const Candidate& candidate, const SignatureParameter& parameter, const Expr* value);
    bool convertArguments(Candidate& candidate);
    void rank();
    int compare(const Candidate& left, const Candidate& right);
    void reportCandidate(const Candidate& candidate, SourceRange range) const;

    Context& context_;
    const Group& group_;
    Operands arguments_;
    std::vector<Candidate> candidates_;
    std::vector<const Candidate*> best_;
};

/// The error for a call that no overload takes. It has the name and the arguments to fill in.
const DiagnosticKind& whyNoneFits(Context& context, Operands arguments);

inline bool isWritten(Direction direction) {
    return direction == Direction::Out || direction == Direction::InOut || direction == Direction::Ref;
}
/// The reference inside the derivatives of a callable term.
DeclRef primalOf(const Term* callable);
const Term* applyDerivatives(Program& program, const Group& group, const Term* callable);
bool hasDefault(const SignatureParameter& parameter);

}  // namespace slanglens::sema::exprs
