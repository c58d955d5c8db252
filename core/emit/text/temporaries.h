// Decides which values get a name, and which are written where they are used.
#pragma once

#include <functional>

#include "base/hash.h"
#include "opt/effects.h"

namespace slanglens::emit {

/// What a target demands of one instruction's text.
struct Demands {
    /// It can only be the initializer of a declaration.
    bool needsName = false;
    /// Its text is statements that declare its name.
    bool declaresItself = false;
    /// Its text names an operand more than once.
    bool repeatsOperands = false;
};

class Temporaries {
public:
    Temporaries(const ir::Function* function, opt::Effects& effects,
                const std::function<Demands(const ir::Inst*)>& demandsOf);

    /// It has no statement of its own.
    bool isInlined(const ir::Inst* inst) const { return info(inst).isInlined; }
    bool isUsed(const ir::Inst* inst) const { return !info(inst).users.empty(); }
    /// The Store after which a variable holds this value for as long as it is needed, or null.
    const ir::Inst* homeOf(const ir::Inst* value) const { return info(value).home; }
    /// The Store that is the variable's first use and can declare it, or null.
    const ir::Inst* initializerOf(const ir::Inst* variable) const;
    bool isUsedAfter(const ir::Inst* variable, const ir::Inst* control) const {
        return info(info(variable).users.back()).position > info(control).end ||
               info(variable).lastUse > info(control).end + 1;
    }

private:
    struct Info {
        size_t position = 0;
        /// The position of the last instruction inside it.
        size_t end = 0;
        /// The last position at which its text is evaluated.
        size_t lastUse = 0;
        /// How many times its text would appear.
        size_t copies = 0;
        /// How deep inside a statement's expression it would be.
        size_t depth = 0;
        bool isInlined = false;
        Demands demands;
        bool isUsedInLoop = false;
        const ir::Inst* home = nullptr;
        std::vector<const ir::Inst*> users;
    };

    const Info& info(const ir::Inst* inst) const;
    /// For an instruction of the body.
    Info& infoIn(const ir::Inst* inst) { return infos_[positions_.at(inst)]; }
    void recordWrites(const ir::Inst* inst, size_t position);
    bool isWrittenBetween(const ir::Inst* root, size_t after, size_t before) const;
    const ir::Inst* trackedRoot(ir::Inst* address) const;
    bool fitsIn(const Info& value, const ir::Inst* user) const;
    void findHome(const ir::Inst* value);
    bool canInline(const ir::Inst* inst);
    void noteUse(const ir::Inst* user, const ir::Inst* value, size_t repeats);

    opt::Effects& effects_;
    /// By position.
    std::vector<Info> infos_;
    HashMap<const ir::Inst*, size_t> positions_;
    HashSet<const ir::Inst*> escaping_;
    /// The positions that write each local; under null, those that write anything else.
    HashMap<const ir::Inst*, std::vector<size_t>> writes_;
};

/// It names memory and is printed as an l-value, never as a pointer of its own.
bool isPlace(const ir::Inst* inst);

}  // namespace slanglens::emit
