// Interface values. Each is a struct of a tag and one field for every type that the program puts in that interface.
// A type that depends on one, such as an associated type, is a like struct with the same tags.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/hash.h"
#include "ir/module.h"
#include "sema/decl.h"

namespace slanglens::lower {

struct Context;

struct Conformer {
    sema::Type type = nullptr;

    /// How the host and `createDynamicObject` name it.
    std::optional<int64_t> id;
};

/// What outlives a pass. A pass that builds a union and then finds another type for it is done again.
struct Discoveries {
    HashMap<sema::Type, std::vector<Conformer>> conformers;
    HashMap<sema::Type, uint32_t> tags;
    /// Where a type was first made an interface value, so that its conformance is visible there.
    HashMap<sema::Type, sema::Decl*> sites;
    HashSet<sema::Type> hostSupplied;
    /// The interfaces that this pass called with no type to call. If no pass finds one, the host must supply it.
    std::vector<sema::Type> unfilled;
    /// Some code asks for the stage or the workgroup's size, so entry points cannot share functions.
    bool dependsOnEntry = false;
    bool isStale = false;
};

struct Union {
    enum class Form : uint8_t {
        Tagged,
        Differential,  ///< of a Tagged one, with no tag: the fields of other types are zero
        Stored,        ///< the host's form: two `uint2`, the second of which starts with the id, and then the data
    };
    struct Member {
        /// The type inside the interface value, and the type that this union then has.
        sema::Type owner;
        sema::Type concrete;
        uint32_t field;
    };

    Form form = Form::Tagged;
    sema::Type interface = nullptr;
    /// The interface itself, or the type that depends on it.
    sema::Type source = nullptr;
    const ir::Type* type = nullptr;
    std::vector<Member> members;

    bool isInterfaceValue() const { return form == Form::Tagged && source == interface; }
    const Member* find(sema::Type owner) const;
};

inline constexpr uint32_t storedIdField = 1;
inline constexpr uint32_t storedDataField = 2;

class Unions {
public:
    explicit Unions(Context& context) : context_(context) {}

    /// For a type that `isDynamic`.
    const ir::Type* lower(sema::Type type, bool isStored);
    /// Null for any other type.
    const Union* find(const ir::Type* type) const;

    /// Never zero, which stands for no value.
    uint32_t tagOf(sema::Type type);
    void add(sema::Type interface, Conformer conformer);
    /// Adds the types that the host may supply: the requested and exported ones, or else all that conform.
    void addHostTypes(sema::Type interface);
    std::vector<Conformer> conformersOf(sema::Type interface);
    /// One for each of `conformersOf`.
    std::vector<int64_t> idsOf(sema::Type interface);
    bool conforms(sema::Type type, sema::Type interface);

    /// The term for the case that the Opened type is this conformer.
    const sema::Term* close(const sema::Term* term, sema::Type opened, const Conformer& conformer);
    /// The requirement of an interface type, for the case that the value is this conformer.
    const sema::Term* choose(const sema::Term* term, sema::Type interface, const Conformer& conformer);
    /// With each Opened type replaced by its interface.
    const sema::Term* generalize(const sema::Term* term);

private:
    const ir::Type* makeTagged(sema::Type type);
    const ir::Type* makeStored(sema::Type type);
    void addDifferential(const Union& primal, ir::Type* type);
    sema::Witness witnessOf(const Conformer& conformer, sema::Type interface);

    Context& context_;
    std::deque<Union> unions_;
    HashMap<const ir::Type*, const Union*> byType_;
    HashMap<sema::Type, const ir::Type*> tagged_;
    HashMap<sema::Type, const ir::Type*> stored_;
    HashSet<sema::Type> used_;
};

/// For a requirement whose witness is that of an interface type, that type. Null otherwise.
sema::Type dynamicInterfaceOf(const sema::Term* term);
/// An interface, an Opened type, or an associated type of one of those.
bool isDynamic(sema::Type type);
/// Null when it has none.
sema::Type firstOpened(const sema::Term* term);
/// The `This` argument of a Ref to a member of an interface; null for any other term.
sema::Type thisArgumentOf(const sema::Term* term);

}  // namespace slanglens::lower
