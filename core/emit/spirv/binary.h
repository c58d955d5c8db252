// A SPIR-V module under construction: its sections, its ids, and the capabilities that its contents need.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "base/hash.h"
#include "emit/emit.h"
#include "spirv_grammar/grammar.h"

namespace slanglens::emit::spirv {

using spirv_grammar::allGrammarEntries;
using spirv_grammar::findEntry;
using spirv_grammar::GrammarEntry;
using spirv_grammar::splitWords;

using Id = uint32_t;
using Words = std::vector<uint32_t>;

void appendString(Words& words, std::string_view text);

/// Thrown for what passes one of the specification's universal limits, such as a huge constant.
struct PastLimit {
    std::string_view what;
    size_t limit = 0;
    SourceRange source;
};

struct Instructions {
    Words words;
    std::vector<SourceRange> sources;

    void add(uint32_t opcode, const Words& operands, SourceRange source = {});
    void append(const Instructions& other);
};

/// In the order of the module, after its capabilities and extensions.
enum class Section : uint8_t {
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Strings,
    Names,
    Decorations,
    Globals,
    Declarations,
    Definitions,
};

class Binary {
public:
    /// The 5 of SPIR-V 1.5.
    uint32_t version = 5;

    Id newId() { return bound_++; }
    /// The id that comes next.
    Id bound() const { return bound_; }
    Instructions& section(Section which) { return sections_[static_cast<size_t>(which)]; }
    /// Nothing happens when the section has the same instruction already.
    void addOnce(Section which, uint32_t opcode, const Words& operands);
    /// A type, or with `type` a constant, that exists once. The result's id is not among the operands.
    Id intern(uint32_t opcode, const Words& operands, Id type = 0);
    /// A new one each time.
    Id addGlobal(uint32_t opcode, const Words& operands, Id type = 0, SourceRange source = {});
    Id import(std::string_view name);
    Id string(std::string_view text);

    void name(Id id, std::string_view text);
    void decorate(Id id, spv::Decoration decoration, const Words& operands = {});
    void decorateMember(Id id, uint32_t member, spv::Decoration decoration, const Words& operands = {});

    /// With the extension that brings it.
    void requireCapability(uint32_t capability);
    void requireExtension(std::string_view extension) { extensions_.emplace(extension); }
    /// What the grammar says that it needs. Among alternatives, the choice waits until the module is complete.
    void require(const GrammarEntry* entry);
    void requireOpcode(uint32_t opcode);
    void requireVersion(uint32_t least) { neededVersion_ = std::max(neededVersion_, least); }

    /// Adds the memory model, and puts the sections together.
    Code finish();
    /// After `finish`. If it is above `version`, the module must be written again.
    uint32_t neededVersion() const { return neededVersion_; }
    /// After `finish`.
    const std::set<std::string, std::less<>>& extensions() const { return extensions_; }

private:
    bool hasCapability(std::string_view name) const;
    void imply(const GrammarEntry* capability);
    void chooseAlternatives();
    void addMemoryModel();

    Id bound_ = 1;
    uint32_t neededVersion_ = 0;
    std::array<Instructions, static_cast<size_t>(Section::Definitions) + 1> sections_;
    std::map<Words, Id> interned_;
    std::set<uint32_t> capabilities_;
    /// Those that are declared, and all that they depend on.
    std::set<uint32_t> implied_;
    std::set<std::string, std::less<>> extensions_;
    std::vector<const GrammarEntry*> required_;
    HashSet<uint32_t> opcodes_;
};

}  // namespace slanglens::emit::spirv
