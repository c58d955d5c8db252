// Turns the debug mode's instructions into steps, and follows the calls and scopes that they are in.
#pragma once

#include "interp/probe_map.h"
#include "interp/translate/context.h"

namespace slanglens::interp {

class Probes {
public:
    /// The globals must have their values.
    explicit Probes(Context& context);

    static bool translates(const ir::Inst* inst) {
        return ir::isProbe(inst->op) || inst->op == ir::Op::Remember || inst->op == ir::Op::Recall;
    }
    Value translate(const ir::Inst* inst);

    /// Around each inlined body, and each region.
    void enter(const ir::Function* function);
    void leave();
    void openRegion() { regions_.push_back({site_}); }
    void closeRegion();
    /// At the end of the root.
    void finish() { closeRegion(); }

private:
    struct Body {
        const ir::Function* function;
        ir::Sweep sweep;
        bool isBackward;
        SourceRange call;
        /// Its own, then those of the accessors that differentiation has inlined into it.
        std::vector<uint32_t> activations = {};
    };
    struct OpenRegion {
        uint32_t site;
        /// The probes whose values last to its end.
        std::vector<std::pair<uint32_t, Step>> kept = {};
    };

    uint32_t add(Probe probe, Step step = {});
    /// Gives the step the operand's place, or a copy of its value. False when it cannot be shown.
    bool attach(Probe& probe, Step& step, const ir::Inst* operand, bool isAddress);
    uint32_t addKept(Probe probe, Step step, const ir::Inst* operand, bool isAddress);
    void resume(uint32_t site);
    uint32_t activationOf(uint32_t function);
    /// A row for the number of this moment, where a backward sweep will ask for it.
    Value momentFor(Step& step);

    Value reach(const ir::Inst* inst);
    void describe(const ir::Inst* inst);
    Value assign(const ir::Inst* inst);
    void checkFinite(const ir::Inst* inst);
    Value useTape(const ir::Inst* inst);

    Context& context_;
    const ir::SourceMap& source_;
    ProbeMap& map_;
    std::vector<Body> bodies_;
    std::vector<OpenRegion> regions_;
    /// The Reach of the statement that is being translated.
    uint32_t site_ = ir::noEntry;
};

/// Notes where the probes are among the finished steps.
void locateProbes(Code& code);

}  // namespace slanglens::interp
