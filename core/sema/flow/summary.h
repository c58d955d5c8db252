// What the checks that cross bodies need to know of each. It lives and dies with its body.
#pragma once

#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "sema/body.h"
#include "sema/flow/capability_uses.h"

namespace slanglens::sema {

struct BodySummary {
    struct Call {
        /// A function, constructor or accessor that is declared outside bodies.
        Decl* callee = nullptr;
        SourceRange range;
    };

    /// A warning that holds only if some callees really use what they are given, which an edit of theirs may change.
    struct Suspicion {
        Diagnostic warning;
        /// Each callee with the index of the operand.
        std::vector<std::pair<Decl*, size_t>> uses;
    };

    /// Each callee once, with those of nested functions.
    std::vector<Call> calls;
    /// Calls of functions that are not differentiable, whose results a derivative passes through.
    std::vector<Call> opaqueCalls;
    std::vector<Suspicion> suspicions;
    /// The functions that it calls through `fwd_diff`, and through `bwd_diff`.
    std::vector<Call> forwardCalls;
    std::vector<Call> backwardCalls;
    /// Of the globals that start with no value.
    std::vector<Call> globalReads;
    std::vector<Call> globalWrites;
    std::vector<flow::CapabilityUse> capabilityUses;
    /// Where its uses can run, not counting the bodies that it calls. Nowhere, if it has a switch on targets or stages.
    flow::Places ownPlaces = flow::Places::all();
    /// Its first write to a global, a buffer or a texture, if any.
    SourceRange sideEffect;
    /// Its first local whose derivative is undefined in slangc's forward mode, if any.
    SourceRange unsetTangent;
    /// Its first interface value that may hold either of two types of different sizes, if any.
    SourceRange mixedSizes;
    /// Its first write of a value with a derivative through a user's setter, if any.
    SourceRange activeSetter;
    /// The functions whose forward derivative it differentiates at once, and those that its own derivative would.
    std::vector<Call> secondOrderCalls;
    std::vector<Call> activeForwardCalls;
    /// Its first call that keeps slangc from doing so with this body, if any.
    SourceRange secondOrderObstacle;
    /// The `inout DifferentialPair` parameters that the body forgets, should it be a backward derivative.
    std::vector<Decl*> unwrittenPairs;
    /// The parameters whose derivative the body never reads, should it be a derivative that computes something.
    std::vector<Decl*> unreadDerivatives;
    /// The `inout DifferentialPair` parameters whose derivative it reads as that came in.
    std::vector<Call> readPairs;
    /// See `followsOperand`, which fills it on first use.
    mutable std::vector<bool> followedOperands;
    bool hasErrors = false;
};

namespace flow {

/// Checks the body and its flow on first use, and reports to the body's unit. Null for a function without a body.
const BodySummary* summaryOf(Decl* function);

}  // namespace flow
}  // namespace slanglens::sema
