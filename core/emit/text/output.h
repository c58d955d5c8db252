// The file that a text back end is writing, apart from its function bodies.
#pragma once

#include <set>
#include <unordered_map>

#include "base/diagnostic.h"
#include "base/mapped_text.h"
#include "emit/text/names.h"
#include "ir/module.h"

namespace slanglens::emit {

class Output {
public:
    Output(ir::Module& owner, Diagnostics& diagnostics, std::string_view language)
        : module(owner), diagnostics_(diagnostics), language_(language) {}

    ir::Module& module;
    /// Of everything at file scope.
    NameScope names;
    /// What the target's headers declare. Nothing at file scope may have such a name, but a local may hide it.
    NameScope libraryNames;
    /// What is being printed, for errors and for the lines that it needs.
    SourceRange range;

    /// A line for the top of the file, such as an extension or an include. They keep the order of their first use.
    void require(const std::string& line);
    /// A type, a helper or a global. Each goes after those that were asked for while its text was made.
    void declare(std::string_view text, SourceRange source);
    void declare(const MappedText& text);
    /// Declares it unless the same text is there already.
    void helper(const std::string& text);
    /// Reports that the target has no way to say `what`, and returns a stand-in so that printing can go on.
    std::string refuse(std::string_view what);

    /// The name of a global, a function or a struct, which is claimed on first use.
    const std::string& nameOf(const void* owner, std::string_view wanted);
    /// A host asks for an entry point by name, so it keeps that if the target allows, and else gets a warning.
    void nameEntryPoint(const ir::Function* entry);
    void setName(const void* owner, std::string name) { fileNames_[owner] = std::move(name); }
    bool hasName(const void* owner) const { return fileNames_.contains(owner); }

    MappedText finish(const MappedText& functions) const;

private:
    void separate(bool isBlock);

    Diagnostics& diagnostics_;
    std::string_view language_;
    MappedText top_;
    MappedText declarations_;
    bool lastWasBlock_ = false;
    std::set<std::string> seen_;
    std::unordered_map<const void*, std::string> fileNames_;
};

std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");
/// The text or the integer of an annotation's argument, or nothing.
std::string argumentText(const ir::Annotation* annotation, size_t index = 0);
/// The three sizes of `[numthreads]`, each a number or the name of a specialization constant.
std::vector<std::string> groupSize(Output& output, const ir::Function* entry, bool allowsConstants);

}  // namespace slanglens::emit
