// The modules that are loaded, and the memory that they live in. A program belongs to one thread.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/target.h"
#include "sema/decl.h"

namespace slanglens::sema {

struct ModuleIndex;
struct ProgramCaches;
struct TermPool;
struct UnitCaches;

/// A name in the source and what it means. Editor features read these, and never resolve a name themselves.
struct Reference {
    enum class Role : uint8_t {
        Declaration,
        Read,
        Write,
        Call,        ///< also of an overloaded operator, a constructor or a subscript
        Derivative,  ///< the keyword in `fwd_diff(f)` or `bwd_diff(f)`; `target` is the Forward or Backward term
    };
    Role role = Role::Read;
    SourceRange range;
    /// Null for a swizzle, a tuple element or `this`.
    Decl* decl = nullptr;
    /// `decl` with its generic arguments, where it has some.
    const Term* target = nullptr;
    /// The type of the value, or the type that is named.
    Type type = nullptr;
};

/// What lives and dies together: the header of a module, or one body.
struct Unit {
    explicit Unit(Program& owner);
    Program& program;
    /// Larger for a younger unit.
    uint64_t serial;
    Arena arena;
    TermPool* terms = nullptr;
    UnitCaches* caches = nullptr;
    Diagnostics diagnostics;
    std::vector<Reference> references;
};

struct Import {
    const syntax::Decl* syntax = nullptr;
    /// Null when it was not found. That is reported already, so names that it might have declared stay quiet.
    Module* module = nullptr;
};

struct Module {
    explicit Module(Program& program) : unit(program) {}
    Unit unit;
    Name name;
    /// The primary file first, then those that it reaches by `__include`. The workspace owns them.
    std::vector<const syntax::ParsedFile*> files;
    std::vector<Import> imports;
    LanguageVersion version = LanguageVersion::Legacy;
    Decl* root = nullptr;
    ModuleIndex* index = nullptr;
};

class Program {
public:
    explicit Program(SourceManager& sources);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    /// Indexes the declarations and resolves none. The first module added is the built-in library.
    Module* addModule(Name name, std::vector<const syntax::ParsedFile*> files, std::vector<Import> imports);
    /// Frees it and its bodies. Its importers must have been removed.
    void removeModule(Module* module);

    SourceManager& sources() const { return sources_; }
    Module* core() const { return modules_.front().get(); }
    /// Imports come before their importers.
    std::span<const std::unique_ptr<Module>> modules() const { return modules_; }
    Decl* builtin(BuiltinType type) const { return builtins_[static_cast<size_t>(type)]; }
    Decl* scalar(ScalarKind kind) const { return scalars_[static_cast<size_t>(kind)]; }
    ProgramCaches& caches() { return *caches_; }
    uint64_t nextSerial() { return ++serial_; }

    /// How many bodies have been checked, so that tests can count what an edit costs.
    uint64_t bodiesChecked = 0;

private:
    SourceManager& sources_;
    uint64_t serial_ = 0;
    std::vector<std::unique_ptr<Module>> modules_;
    std::array<Decl*, static_cast<size_t>(BuiltinType::Count)> builtins_{};
    std::array<Decl*, scalarKindCount> scalars_{};
    std::shared_ptr<ProgramCaches> caches_;
};

inline Unit::Unit(Program& owner) : program(owner), serial(owner.nextSerial()) {}

}  // namespace slanglens::sema
