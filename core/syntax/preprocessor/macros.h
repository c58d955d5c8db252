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
    uint32_t index = 0;
    FileRange nameRange;
    std::vector<Name> parameters;
    std::vector<Piece> pieces;
};

class MacroTable {
public:
    /// Defines the predefined macros and those of the options.
    explicit MacroTable(PreprocessorContext& context);

    Macro* find(Name name) const {
        const auto found = inForce_.find(name);
        return found != inForce_.end() ? found->second : nullptr;
    }
    /// Takes what follows `#define`, up to and with the EndOfLine.
    void define(Tokens line);
    void undefine(const Token& name);
    /// Like `find`, and records the use.
    Macro* use(const Token& name);
    void recordUse(const Token& name, const Macro& macro);

private:
    void defineFromText(std::string_view name, std::string_view value);
    bool readParameters(Macro& macro, Tokens& line);
    void readReplacement(Macro& macro, Tokens line);

    PreprocessorContext& context_;
    /// A macro outlives its `#undef`, which may come in the middle of its own arguments.
    std::deque<Macro> all_;
    HashMap<Name, Macro*> inForce_;
};

}  // namespace slanglens::syntax
