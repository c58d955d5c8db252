// Shader parameters, static variables and constants, and the code that gives them their first values.
#pragma once

#include <vector>

#include "base/hash.h"
#include "ir/module.h"
#include "sema/decl.h"

namespace slanglens::lower {

struct Context;

/// At least one member is set. A table has both an address and a constant.
struct GlobalValue {
    ir::Inst* address = nullptr;
    ir::Inst* constant = nullptr;
    /// Computes a constant that lowering could not fold.
    ir::Function* getter = nullptr;
};

/// A global that is declared `in` or `out`.
struct GlobalVarying {
    ir::Inst* global = nullptr;
    ir::Direction direction = ir::Direction::In;
    bool isSystemValue = false;
    bool isBuiltin = false;
};

/// The Globals that the function or any of its callees names.
HashSet<ir::Inst*> globalsUsedBy(ir::Function* user);

class Globals {
public:
    explicit Globals(Context& context) : context_(context) {}

    /// Those of every module, in the order of their declaration.
    void declareShaderParameters();
    GlobalValue get(sema::DeclRef variable);
    /// For a `static` local, which its function initializes.
    ir::Inst* staticLocal(sema::DeclRef variable);
    /// Says whether a `static` local has been initialized.
    ir::Inst* flagOf(ir::Inst* global);
    /// A specialization constant's Global, or arithmetic on some outside any function. Null for other terms.
    ir::Inst* specialized(const sema::Term* term);
    /// Gives a constant initial value to each variable whose initializer turns out to have one.
    void foldInitializers();
    /// Makes the root begin by initializing the variables that it can reach.
    void initializeIn(ir::Function* root);
    /// Those that the code has named so far, and all shader parameters.
    const HashMap<const sema::Term*, GlobalValue>& values() const { return values_; }
    /// In the order of their declaration.
    const std::vector<GlobalVarying>& varyings() const { return varyings_; }

private:
    struct Pending {
        ir::Inst* global;
        ir::Function* initializer;
        bool isImmutable;
    };

    GlobalValue makeParameter(sema::DeclRef variable);
    GlobalValue makeVariable(sema::DeclRef variable);
    void order(ir::Function* user, HashSet<ir::Inst*>& seen, std::vector<Pending>& ordered);

    Context& context_;
    HashMap<const sema::Term*, GlobalValue> values_;
    HashMap<const sema::Term*, ir::Inst*> specialized_;
    HashMap<ir::Inst*, ir::Inst*> flags_;
    std::vector<Pending> pending_;
    std::vector<GlobalVarying> varyings_;
    unsigned depth_ = 0;
};

}  // namespace slanglens::lower
