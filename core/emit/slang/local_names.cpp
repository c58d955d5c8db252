#include "emit/slang/local_names.h"

#include <map>
#include <string>
#include <vector>

#include "base/letters.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The fields of a context become variables such as `context_x`.
std::string wantedName(Name given) {
    constexpr std::string_view prefix = "context_";
    std::string name = given.str();
    if (!name.starts_with(prefix) || name.size() == prefix.size()) return name;
    name.erase(0, prefix.size());
    if (name.find("Context") != std::string::npos) return name;
    return "saved" + capitalized(name);
}

class LocalNamer {
public:
    LocalNamer(Locals& locals, const ValueNames& others)
        : locals_(locals), others_(others), temporaries_(*locals.temporaries) {}

    /// Leaves the region's names visible.
    void nameIn(const Region* region) {
        for (const Inst* inst : *region) {
            const bool hasName = !givenName(inst).empty() && !isNamedByText(inst->op) &&
                                 !inst->type->is(TypeKind::Void) && !temporaries_.isInlined(inst);
            if (hasName && (inst->op != Op::Variable || loopDeclaring(inst) == nullptr)) name(inst);
            const size_t outer = visible_.size();
            const Inst* counter = inst->op == Op::Loop ? counterOf(inst) : nullptr;
            if (counter != nullptr && !givenName(counter).empty() && loopDeclaring(counter) == inst) name(counter);
            for (const Region* inner : inst->regions) {
                nameIn(inner);
                // A loop's step may be printed at the end of its body.
                if (inst->op != Op::Loop) hideFrom(outer);
            }
            hideFrom(outer);
        }
    }

private:
    Name givenName(const Inst* inst) const {
        const auto found = others_.find(inst);
        return inst->name.empty() && found != others_.end() ? found->second : inst->name;
    }

    /// Of a loop whose step is one assignment.
    const Inst* counterOf(const Inst* loop) const {
        const Inst* step = loop->regions[1]->last;
        if (step == nullptr || step->op != Op::Store || step->operand(0)->op != Op::Variable) return nullptr;
        for (const Inst* inst : *loop->regions[1]) {
            if (inst != step && !temporaries_.isInlined(inst)) return nullptr;
        }
        return step->operand(0);
    }

    /// The `for` in whose head the variable is sure to be declared, or null.
    const Inst* loopDeclaring(const Inst* variable) const {
        const Inst* start = temporaries_.initializerOf(variable);
        const Inst* loop = start != nullptr ? start->next : nullptr;
        const bool isCounter = loop != nullptr && loop->op == Op::Loop && counterOf(loop) == variable;
        return isCounter && !temporaries_.isUsedAfter(variable, loop) ? loop : nullptr;
    }

    void name(const Inst* inst) {
        const std::string wanted = wantedName(givenName(inst));
        Spellings& spellings = claimed_[wanted];
        if (spellings.visible == spellings.all.size()) spellings.all.push_back(locals_.scope.claim(wanted));
        locals_.names[inst] = spellings.all[spellings.visible++];
        visible_.push_back(&spellings);
    }

    void hideFrom(size_t count) {
        for (; visible_.size() > count; visible_.pop_back()) --visible_.back()->visible;
    }

    /// The names that were claimed for one wanted name. Scopes nest, so those in use are always the first ones.
    struct Spellings {
        std::vector<std::string> all;
        size_t visible = 0;
    };

    Locals& locals_;
    const ValueNames& others_;
    const Temporaries& temporaries_;
    std::map<std::string, Spellings> claimed_;
    std::vector<Spellings*> visible_;
};

}  // namespace

void nameLocals(Locals& locals, const ValueNames& others) { LocalNamer(locals, others).nameIn(locals.function->body); }

}  // namespace slanglens::emit
