// Where a word is written, whether or not the preprocessor lets it through, and the macros that it names.
#pragma once

#include "server/features/support/file_graph.h"

namespace slanglens::server {

struct WrittenWord {
    enum class Place : uint8_t {
        Code,
        /// In `#if` and its kin.
        Test,
        /// The `#ifndef` before a `#define` of the word as nothing.
        Guard,
        Definition,
        Undefinition,
        Replacement,
        Parameter,
    };
    FileRange range;
    Place place = Place::Code;
    /// It follows `.`, `::` or `->`.
    bool isQualified = false;
};

/// Not in comments, strings, paths or pragmas.
std::vector<WrittenWord> writtenWords(const std::string& text, FileId file, Name word);
/// It loads the file if no module has read it.
std::vector<WrittenWord> writtenWords(Analysis& analysis, const std::string& path, Name word);

std::vector<WrittenWord> macroWordsInExamples(const Document& document, Name word);

/// The word at the offset, if it names a macro or is in a directive where only a macro can.
std::optional<WrittenWord> macroWordAt(const Document& document, uint32_t offset);

/// A macro is a name and no one definition: a file may test it, or define it in another branch. So it is followed
/// through all files that one run of the preprocessor may read with a file that has it.
struct MacroReach {
    MacroReach(const FileGraph& graph, const Document& start, Name name);

    /// All those files, with the word or not.
    FileGraph::Paths files;
    std::vector<Document> modules;
    /// Without those that the preprocessor lets through as they are.
    std::vector<WrittenWord> words;
};

/// Where the word comes out of the preprocessor as it was written, by file and offset.
std::set<std::pair<FileId, uint32_t>> plainTokens(const std::vector<Document>& modules, Name word);

}  // namespace slanglens::server
