#include "emit/text/output.h"

#include <algorithm>

#include "base/diagnostics/target_limits.h"
#include "base/diagnostics/text_targets.h"
#include "base/target_info.h"

namespace slanglens::emit {

void Output::require(const std::string& line) {
    if (seen_.insert(line).second) top_.addLine(line);
}

void Output::separate(bool isBlock) {
    if (!declarations_.lines.empty() && (isBlock || lastWasBlock_)) declarations_.addLine("");
    lastWasBlock_ = isBlock;
}

void Output::declare(std::string_view text, SourceRange source) {
    separate(text.find('\n') != std::string_view::npos);
    declarations_.addLine(text, source);
}

void Output::declare(const MappedText& text) {
    separate(true);
    declarations_.append(text);
}

void Output::helper(const std::string& text) {
    if (seen_.insert(text).second) declare(text, range);
}

std::string Output::refuse(std::string_view what) {
    if (seen_.insert(fmt::format("refused {}", what)).second)
        diagnostics_.report(range, diag::notOnTextTarget, what, language_);
    return "?";
}

const std::string& Output::nameOf(const void* owner, std::string_view wanted) {
    std::string& name = fileNames_[owner];
    if (!name.empty()) return name;
    while (name.empty() || libraryNames.isTaken(name)) name = names.claim(wanted);
    return name;
}

void Output::nameEntryPoint(const ir::Function* entry) {
    if (hasName(entry)) return;
    const std::string wanted = entry->name.str();
    // Metal's library is in a namespace, while C's is not.
    const bool isTaken = names.isTaken(wanted) ||
                         (!infoOf(module.target).has(TargetInfo::hasLibraryNamespace) && libraryNames.isTaken(wanted));
    const auto isPlain = [](unsigned char letter) { return letter == '_' || std::isalnum(letter) != 0; };
    if (!isTaken && std::ranges::all_of(wanted, isPlain) && !wanted.starts_with("__")) {
        names.reserve(wanted);
        return setName(entry, wanted);
    }
    diagnostics_.report(entry->range, diag::entryPointRenamed, wanted, nameOf(entry, wanted + "_0"), language_);
}

MappedText Output::finish(const MappedText& functions) const {
    MappedText file;
    for (const MappedText* part : {&top_, &declarations_, &functions}) {
        if (!file.lines.empty() && !part->lines.empty()) file.addLine("");
        file.append(*part);
    }
    return file;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
    std::string text;
    for (const std::string& item : items) {
        if (!text.empty() && !item.empty()) text += separator;
        text += item;
    }
    return text;
}

std::string argumentText(const ir::Annotation* annotation, size_t index) {
    if (annotation == nullptr || index >= annotation->arguments.size()) return {};
    const ir::Annotation::Argument& argument = annotation->arguments[index];
    return argument.text.empty() ? argument.value.toString() : argument.text.str();
}

std::vector<std::string> groupSize(Output& output, const ir::Function* entry, bool allowsConstants) {
    const ir::Annotation* threads = entry->annotation(AttributeKind::NumThreads);
    std::vector<std::string> sizes(3, "1");
    for (size_t axis = 0; threads != nullptr && axis < std::min(sizes.size(), threads->arguments.size()); ++axis) {
        const ir::Inst* constant = threads->arguments[axis].global;
        if (constant == nullptr)
            sizes[axis] = argumentText(threads, axis);
        else if (allowsConstants)
            sizes[axis] = output.nameOf(constant, constant->name.text());
        else
            sizes[axis] = constant->operandCount() > 0 ? constant->operand(0)->value.toString() : "1";
    }
    return sizes;
}

}  // namespace slanglens::emit
