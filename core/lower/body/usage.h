// What lowering must know of a body before it starts on it.
#pragma once

#include "base/hash.h"
#include "sema/tree.h"

namespace slanglens::lower {

class Usage {
public:
    void scan(const sema::Stmt* stmt);
    void scan(const sema::Expr* expr);

    /// A local that is not written after its declaration needs no variable, and its value stays known.
    bool isWritten(const sema::Decl* local) const { return written_.contains(local); }
    bool isMentioned(const sema::Decl* local) const { return mentioned_.contains(local); }
    bool isBrokenOutOf(const sema::Stmt* stmt) const { return broken_.contains(stmt); }
    bool hasTargetCode() const { return hasTargetCode_; }

private:
    void write(const sema::Expr* place);
    void scanArguments(const sema::Expr* call, const sema::Term* callable);

    HashSet<const sema::Decl*> written_;
    HashSet<const sema::Decl*> mentioned_;
    HashMap<const sema::Decl*, const sema::Expr*> aliases_;
    HashSet<const sema::Stmt*> broken_;
    bool hasTargetCode_ = false;
};

}  // namespace slanglens::lower
