#include "eval/examples.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/hash.h"
#include "sema/header.h"
#include "syntax/file_tokens.h"
#include "syntax/lexer.h"

namespace slanglens::eval {
namespace {

using sema::Decl;
using sema::DeclKind;

constexpr std::string_view blanks = " \t";
constexpr size_t nowhere = std::string_view::npos;

/// Where the text of a comment starts, in a line that holds nothing else.
size_t textOfComment(std::string_view line) {
    const size_t start = line.find_first_not_of(blanks);
    if (start == nowhere || line.substr(start, 2) != "//") return nowhere;
    return line.find_first_not_of(blanks, line.find_first_not_of('/', start));
}

FileRange restOf(const SourceFile& source, FileId file, uint32_t line, size_t column) {
    const uint32_t start = source.lineStart(line);
    return {file, start + static_cast<uint32_t>(column), start + static_cast<uint32_t>(source.lineText(line).size())};
}

/// Prose that was wrapped in the middle of "for example:".
bool leadsInto(std::string_view line) {
    line = line.substr(0, line.find_last_not_of(blanks) + 1);
    return textOfComment(line) != nowhere &&
           (line.ends_with(" for") || line.ends_with(" For") || line.ends_with(" an"));
}

/// Those that look like one, also in a block comment or in code that is left out.
std::vector<Example> findComments(const SourceFile& source, FileId file) {
    std::vector<Example> found;
    const std::string_view text = source.text();
    for (size_t at = text.find(exampleMark); at != nowhere; at = text.find(exampleMark, at + 1)) {
        const auto [first, column] = source.lineColumn(static_cast<uint32_t>(at));
        if (textOfComment(source.lineText(first)) != column || (first > 0 && leadsInto(source.lineText(first - 1))))
            continue;
        Example& example = found.emplace_back();
        example.range = restOf(source, file, first, source.lineText(first).find('/'));
        example.pieces = {restOf(source, file, first, column + exampleMark.size())};
        for (uint32_t line = first + 1; line < source.lineCount(); ++line) {
            const size_t start = textOfComment(source.lineText(line));
            if (start == nowhere || start < column + 2 || source.lineText(line).substr(start).starts_with(exampleMark))
                break;
            example.pieces.push_back(restOf(source, file, line, start));
        }
        example.range.end = example.pieces.back().end;
    }
    return found;
}

/// `from` is the end of the last token before it.
bool isLineComment(const SourceFile& source, uint32_t from, FileRange comment) {
    const std::string_view gap = std::string_view(source.text()).substr(from, comment.begin - from);
    if (gap.find("/*") == nowhere) return true;
    const std::string before(gap);
    syntax::Lexer lexer(comment.file, before);
    while (lexer.next().kind != syntax::TokenKind::EndOfFile) continue;
    return !lexer.openComment().valid();
}

/// From its first attribute to its name.
FileRange headOf(const Decl* decl) {
    const SourceManager& sources = decl->program().sources();
    FileRange head = sources.resolve(decl->range);
    const FileRange whole = sources.resolve(decl->syntax->range);
    if (whole.file == head.file) head.begin = std::min(head.begin, whole.begin);
    return head;
}

/// By the end of each one's head.
void findFunctions(Decl* scope, FileId file, std::map<uint32_t, Decl*>& found) {
    for (Decl* decl : sema::membersOf(scope)) {
        if (decl->syntax == nullptr || decl->isSynthesized) continue;
        if (decl->kind != DeclKind::Function && decl->kind != DeclKind::Constructor &&
            decl->kind != DeclKind::Subscript && decl->kind != DeclKind::Property) {
            findFunctions(decl, file, found);
        } else if (const FileRange head = headOf(decl); head.file == file) {
            found.try_emplace(head.end, decl);
        }
    }
}

/// The checked examples of one module, which go when its header does.
class Store {
public:
    explicit Store(const sema::Module* module) : module_(module) {}
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() {
        const std::lock_guard lock(mutex());
        all().erase(module_);
    }

    static Store& of(sema::Module* module) {
        const std::lock_guard lock(mutex());
        Store*& store = all()[module];
        if (store == nullptr) store = module->unit.arena.make<Store>(module);
        return *store;
    }

    struct Entry {
        std::unique_ptr<Expression> expression;
        /// What it was read from.
        std::string text;
        uint32_t begin = 0;
        size_t macroNames = 0;
    };
    /// By the function, and the example's place among its own.
    HashMap<const Decl*, std::vector<Entry>> entries;

private:
    static std::mutex& mutex() {
        static std::mutex one;
        return one;
    }
    static HashMap<const sema::Module*, Store*>& all() {
        static HashMap<const sema::Module*, Store*> stores;
        return stores;
    }

    const sema::Module* module_;
};

}  // namespace

Reading readingOf(const Example& example) {
    return read(example.file->tokens->sources, *example.file, example.token, example.pieces);
}

std::string Example::text() const {
    const SourceManager& sources = file->tokens->sources;
    std::string whole;
    for (const FileRange piece : pieces) {
        const std::string line(sources.text(sources.bytes(piece)));
        std::vector<syntax::Token> tokens = syntax::lexWithComments(piece.file, line);
        if (!tokens.empty() && tokens.back().kind == syntax::TokenKind::LineComment) tokens.pop_back();
        if (tokens.empty()) continue;
        const uint32_t begin = tokens.front().range.begin;
        whole += (whole.empty() ? "" : " ") + line.substr(begin, tokens.back().range.end - begin);
    }
    return whole;
}

std::vector<Example> examplesOf(workspace::Workspace& workspace, sema::Module& module, FileId file) {
    const SourceFile& source = workspace.sources().file(file);
    std::vector<Example> found = findComments(source, file);
    const syntax::ParsedFile* parsed = found.empty() ? nullptr : workspace.parsedFileOf(module, file);
    if (parsed == nullptr) return {};
    std::map<uint32_t, Decl*> functions;
    findFunctions(module.root, file, functions);
    const std::vector<syntax::Token>& tokens = parsed->tokens->all;
    std::vector<Example> examples;
    examples.reserve(found.size());
    size_t macroNames = 0;
    for (const syntax::MacroDefinition& macro : parsed->tokens->record.macros)
        macroNames = hashCombine(macroNames, std::hash<std::string_view>()(macro.name.text()));
    size_t next = 0;
    uint32_t lastEnd = 0;
    for (Example& example : found) {
        const FileRange range = example.range;
        for (; next + 1 < tokens.size(); ++next) {
            if (tokens[next].range.file != file) continue;
            if (tokens[next].range.end > range.begin) break;
            lastEnd = tokens[next].range.end;
        }
        const auto leavesOut = [&](FileRange inactive) { return inactive.touches(file, range.begin + 1); };
        const FileRange after = tokens[next].range;
        if ((after.file == file && after.begin < range.begin) || !isLineComment(source, lastEnd, range) ||
            std::ranges::any_of(parsed->tokens->record.inactive, leavesOut))
            continue;
        example.file = parsed;
        example.token = next;
        example.macroNames = macroNames;
        const auto below = functions.upper_bound(range.begin);
        if (below != functions.end() && after.file == file && headOf(below->second).begin <= after.begin)
            example.function = below->second;
        if (!examples.empty() && examples.back().function == example.function)
            example.index = examples.back().index + 1;
        examples.push_back(std::move(example));
    }
    return examples;
}

std::vector<Example> examplesOf(workspace::Workspace& workspace, Decl* function) {
    if (function->kind == DeclKind::Accessor) function = function->parent;
    const FileId file = workspace.sources().resolve(function->range).file;
    if (sema::isInLibrary(function) || file == FileId::None) return {};
    std::vector<Example> examples = examplesOf(workspace, *function->module, file);
    std::erase_if(examples, [&](const Example& example) { return example.function != function; });
    return examples;
}

const Expression& checked(const Example& example) {
    std::vector<Store::Entry>& entries = Store::of(example.function->module).entries[example.function];
    if (entries.size() <= example.index) entries.resize(example.index + 1);
    auto& [known, text, begin, macroNames] = entries[example.index];
    const SourceManager& sources = example.file->tokens->sources;
    const std::string_view current = sources.text(sources.bytes(example.range));
    const uint32_t distance = example.range.begin - std::exchange(begin, example.range.begin);
    // Most edits only move it.
    if (text == current && macroNames == example.macroNames && known->moveBy(distance)) return *known;
    text.clear();
    Reading reading = readingOf(example);
    if (known == nullptr || !known->moveTo(reading))
        known = std::make_unique<Expression>(example.function->parent, std::move(reading));
    text = current;
    macroNames = example.macroNames;
    return *known;
}

void probe(const Example& example, const sema::Probe& probe) {
    const Expression probed(example.function->parent, readingOf(example), {}, &probe);
}

}  // namespace slanglens::eval
