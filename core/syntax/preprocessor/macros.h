// Macro definitions, and the table of those in force.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "syntax/preprocessor/context.h"

namespace slanglens::syntax {

struct Macro {
    enum class Kind : uint8_t { Object, Function, Line, File };
    static constexpr int notAParameter = -1;

    /// A token of the replacement, with the `#` and `##` before it folded in.
    struct Piece {
        Token token;
        int parameter = notAParameter;
        bool isStringized = false;
        bool pastesLeft = false;
    };

    Kind kind = Kind::Object;
    bool isVariadic = false;
    bool isExpanding = false;
    bool wasExpanded = false;
    /// It has one of the host's several values.
    bool varies = false;
    uint32_t index = 0;
    FileRange nameRange;
    std::vector<Name> parameters;
    std::vector<Piece> pieces;
};

/// Every macro of a file with its includes, and where each was in force.
struct MacroHistory {
    struct Change {
        /// How many tokens the file had given by then.
        size_t tokenCount = 0;
        Name name;
        /// Null for `#undef`.
        Macro* macro = nullptr;
    };

    /// A macro outlives its `#undef`, which may come in the middle of its own arguments.
    std::deque<Macro> macros;
    std::vector<Change> changes;
    /// Those whose code was read more than once, perhaps with other macros in force.
    HashSet<FileId> repeatedFiles;
    /// What counts toward `maxExpandedTokens`.
    size_t expandedTokens = 0;
    const HostMacros* host = nullptr;
};

class MacroTable {
public:
    /// Defines the predefined macros and those of the options.
    MacroTable(PreprocessorContext& context, MacroHistory& history);
    /// Has the macros that were in force at a token of an earlier reading.
    MacroTable(PreprocessorContext& context, MacroHistory& history, size_t token);

    Macro* find(Name name) const {
        const auto found = inForce_.find(name);
        return found != inForce_.end() ? found->second : nullptr;
    }
    const HostMacros* host() const { return history_.host; }
    /// What the host program has for a name that is no macro, and never was one.
    const HostMacro* findOfHost(Name name) const;
    /// Defines it with the host's value. A block that is read on its own stops instead.
    Macro* supply(const Token& name, const HostMacro& macro);
    /// Like `find`, for a name that stands for a value. It supplies the host's macro if that is safe.
    Macro* findOrSupply(const Token& name) {
        Macro* macro = find(name.text);
        return macro != nullptr || history_.host == nullptr ? macro : supplyInCode(name);
    }
    /// Takes what follows `#define`, up to and with the EndOfLine.
    void define(Tokens line);
    void undefine(const Token& name);
    /// Like `find`, and records the use.
    Macro* use(const Token& name);
    void recordUse(const Token& name, const Macro& macro);
    /// Called before each expansion. The first one records the uses of other macros in the definition.
    void noteExpansion(Macro& macro);
    /// The indices of the expanded macros whose definitions use others.
    const std::vector<uint32_t>& nesting() const { return nesting_; }

private:
    void defineFromText(std::string_view name, std::string_view value);
    Macro* supplyInCode(const Token& name);
    void change(Name name, Macro* macro);
    bool readParameters(Macro& macro, Tokens& line);
    void readReplacement(Macro& macro, Tokens line);

    PreprocessorContext& context_;
    MacroHistory& history_;
    HashMap<Name, Macro*> inForce_;
    std::vector<uint32_t> nesting_;
    bool isResumed_ = false;
};

}  // namespace slanglens::syntax
