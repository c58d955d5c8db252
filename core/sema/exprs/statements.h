// Checking statements.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Checks the body of `frame.function` inside the current frame, if there is one.
const Stmt* checkFunctionBody(Context& context, Frame& frame, const syntax::Stmt& block);
/// A frame for a function whose result type is known.
Frame frameFor(Decl* function);
/// Checks a function that is declared inside the current body, and gives it its own Body.
void checkNestedFunction(Context& context, Frame& frame);
/// Null for one that does nothing.
const Stmt* checkStatement(Context& context, const syntax::Stmt& statement);
/// A declaration adds a statement for each variable, and declares it in the current scope.
void appendStatement(Context& context, const syntax::Stmt& statement, std::vector<const Stmt*>& statements);

Stmt* makeStatement(Context& context, StmtKind kind, const syntax::Stmt& source);

/// A Block that is the context's site while this lives.
class Scope {
public:
    Scope(Context& context, SourceRange range)
        : site_(context.site, makeDecl(context.unit, DeclKind::Block, context.site, Name(), range)) {}

private:
    Override<Decl*> site_;
};

/// Makes a statement one that `break`, `continue` or an error inside it may reach, while this lives.
class Enclosure {
public:
    Enclosure(Context& context, const Stmt* statement, Name label = {}) : frame_(*context.frame) {
        frame_.enclosing.push_back({statement, label});
    }
    Enclosure(const Enclosure&) = delete;
    Enclosure& operator=(const Enclosure&) = delete;
    ~Enclosure() { frame_.enclosing.pop_back(); }

private:
    Frame& frame_;
};

}  // namespace slanglens::sema::exprs
