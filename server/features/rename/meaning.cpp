#include "server/features/rename/meaning.h"

#include <algorithm>

#include "base/cancellation.h"
#include "server/features/support/namesakes.h"
#include "syntax/file_tokens.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

std::string placed(const SourceManager& sources, FileRange range, std::string_view message) {
    return range.valid() ? withPlace(sources.file(range.file), range.begin, message) : std::string(message);
}

/// That one place leads to another: a use to its declaration, or a declaration to one that it is tied to.
using Fact = std::pair<Spot, Spot>;
/// With the first place as a range of the compiler that found it.
using Facts = std::map<Fact, FileRange>;

class FactFinder {
public:
    FactFinder(std::vector<Name> names, std::function<Spot(FileRange)> spot)
        : names_(std::move(names)), spot_(std::move(spot)) {}

    Facts in(const Document& module) {
        const std::vector<Use> uses = usesInModule(module, names_);
        Facts facts = of(tiesIn(module, uses, names_));
        for (const Use& use : uses) {
            if (use.role == Role::Declaration && use.decl != nullptr && !isLocal(use.decl) &&
                (use.decl->has(syntax::Modifier::Extern) || use.decl->has(syntax::Modifier::Export)))
                declarations_.push_back(use);
            facts[{spot_(use.range), use.decl != nullptr ? spot_(nameRangeOf(use.decl)) : Spot()}] = use.range;
        }
        return facts;
    }

    bool holdsDeclarations() const { return !declarations_.empty(); }
    /// Between all the modules so far.
    Facts links() const { return of(linkTiesAmong(declarations_)); }

private:
    Facts of(const std::vector<Tie>& ties) const {
        Facts facts;
        for (const auto& [first, second] : ties)
            facts[{spot_(nameRangeOf(first)), spot_(nameRangeOf(second))}] = nameRangeOf(first);
        return facts;
    }

    std::vector<Name> names_;
    std::function<Spot(FileRange)> spot_;
    std::vector<Use> declarations_;
};

/// The place of one that `others` lacks.
std::optional<FileRange> firstMissing(const Facts& facts, const Facts& others) {
    for (const auto& [fact, range] : facts) {
        if (!others.contains(fact)) return range;
    }
    return std::nullopt;
}

void refuseIfErrorAppears(Trial& trial, const Document& module) {
    const Document edited = trial.open(module);
    const Diagnostics after = edited.analysis.workspace().ownDiagnosticsOf(edited.module);
    if (!after.hasErrors()) return;
    std::set<std::pair<std::string_view, Spot>> known;
    const Diagnostics before = module.analysis.workspace().ownDiagnosticsOf(module.module);
    for (const Diagnostic& diagnostic : before.items())
        known.emplace(diagnostic.kind->code, trial.moved(module.sources().resolve(diagnostic.range)));
    for (const Diagnostic& diagnostic : after.items()) {
        const FileRange where = edited.sources().resolve(diagnostic.range);
        if (diagnostic.severity == Severity::Error &&
            !known.contains({diagnostic.kind->code, spotOf(edited.sources(), where)}))
            throw Refusal("the new name would cause an error at " +
                          placed(edited.sources(), where, diagnostic.message));
    }
}

}  // namespace

void refuseIfTokensChange(Trial& trial, const Document& module, Name oldName, Name newName) {
    const auto isAlike = [&](const syntax::Token& before, const syntax::Token& after) {
        return before.text == after.text || (before.text == oldName && after.text == newName) ||
               (before.text == wordOf(oldName) && after.text == wordOf(newName));
    };
    checkCancelled();
    const auto& editedFiles = trial.open(module).module.files;
    for (size_t index = 0; index < std::min(module.module.files.size(), editedFiles.size()); ++index) {
        const std::vector<syntax::Token>& tokens = module.module.files[index]->tokens->all;
        const auto changed = std::ranges::mismatch(tokens, editedFiles[index]->tokens->all, isAlike).in1;
        if (changed == tokens.end()) continue;
        const std::string change = fmt::format("`{}` would become something else", changed->text);
        throw Refusal("a macro would give other code, at " + placed(module.sources(), changed->range, change));
    }
}

void refuseIfMeaningChanges(Trial& trial, const std::vector<Document>& modules, Name oldName, Name newName) {
    if (modules.empty()) return;
    const SourceManager& original = modules.front().sources();
    const SourceManager& edited = trial.analysis().sources();
    FactFinder before({oldName, newName}, [&](FileRange range) { return trial.moved(range); });
    FactFinder after({oldName, newName}, [&](FileRange range) { return spotOf(edited, range); });
    std::string change;
    const auto compare = [&](const Facts& old, const Facts& now) {
        if (!change.empty()) return;
        const std::string reason = "a name would come to mean another declaration";
        if (const auto gained = firstMissing(now, old)) change = placed(edited, *gained, reason);
        if (const auto lost = firstMissing(old, now); lost && change.empty()) change = placed(original, *lost, reason);
    };
    for (const Document& module : modules) {
        refuseIfTokensChange(trial, module, oldName, newName);
        compare(before.in(module), after.in(trial.open(module)));
        // An error says more than a change, so it comes first.
        refuseIfErrorAppears(trial, module);
        if (!after.holdsDeclarations()) trial.analysis().workspace().trim({});
    }
    compare(before.links(), after.links());
    if (!change.empty()) throw Refusal(fmt::format("'{}' is taken, at {}", newName, change));
}

}  // namespace slanglens::server
