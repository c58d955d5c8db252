// IR, derivatives and target code for the file in the editor.
#pragma once

#include "base/mapped_text.h"
#include "server/features/document.h"

namespace slanglens::pipeline {
struct Selection;
}

namespace slanglens::server {

/// The file with what the settings say about compiling it, and nothing in it chosen yet.
pipeline::Selection selectionOf(const std::string& path, const Settings& settings);

struct ViewInfo {
    std::string_view id;
    std::string_view title;
    std::string_view languageId;
};

struct EntryPointInfo {
    std::string name;
    Stage stage = Stage::Compute;
    FileRange range;
};

struct ViewChoices {
    std::vector<ViewInfo> views;
    std::vector<EntryPointInfo> entryPoints;
    /// The function around the offset, as `--function` takes it.
    std::string function;
};

ViewChoices viewChoices(const Document& document, std::optional<uint32_t> offset);

/// What a plug-in needs to find a view's function again after an edit.
struct FunctionInfo {
    std::string name;
    /// Their types, which tell overloads apart.
    std::string parameters;
    FileRange range;
    FileRange nameRange;
};

/// All that a position can select, in the order of the text.
std::vector<FunctionInfo> functionsOf(const Document& document);

struct ViewQuery {
    std::string view;
    std::string entry;
    std::string function;
    /// Selects the function around it, unless one is named.
    std::optional<uint32_t> offset;
    std::optional<Target> target;
};

struct RenderedView {
    MappedText text;
    Diagnostics diagnostics;
    std::string_view languageId;
    /// For a file that holds it.
    std::string fileName;
};

/// Throws `Refusal` for a view that does not exist.
RenderedView renderView(const Document& document, const ViewQuery& query);
/// Throws `Refusal` with the first error and its place, if there is one.
void refuseOnError(const Document& document, const Diagnostics& diagnostics);

}  // namespace slanglens::server
