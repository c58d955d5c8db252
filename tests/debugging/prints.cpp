#include <sstream>

#include "sema/body.h"
#include "sema/check.h"
#include "sema/types.h"
#include "tests/debugging/subject.h"

namespace slanglens::debugging {

using namespace debug;

namespace {

constexpr std::array<uint32_t, 3> oneGroup{1, 1, 1};
constexpr size_t mostPartsPrinted = 4;

using Locals = std::map<std::string, sema::Decl*>;

/// The checked tree's own answer to what is in scope at each statement of a block.
class Scopes {
public:
    explicit Scopes(sema::Module& module) {
        sema::forEachDecl(module.root, [&](sema::Decl* decl) {
            if (decl->syntax != nullptr && decl->syntax->body != nullptr) addFunction(decl);
        });
    }

    const Locals* at(SourceRange range) const {
        const auto found = scopes_.find({range.segment, range.first});
        return found != scopes_.end() ? &found->second : nullptr;
    }

private:
    void addFunction(sema::Decl* function) {
        Locals locals;
        for (sema::Decl* parameter : sema::parametersOf(function)) locals[parameter->name.str()] = parameter;
        if (const sema::Body* body = sema::bodyOf(function)) add(body->root, locals);
    }

    void add(const sema::Stmt* stmt, Locals locals) {
        if (stmt == nullptr) return;
        add(stmt->body, locals);
        add(stmt->other, locals);
        for (const sema::Stmt* inner : stmt->statements) {
            scopes_.try_emplace({inner->range.segment, inner->range.first}, locals);
            add(inner, locals);
            if (inner->kind == sema::StmtKind::Variable) locals[inner->decl->name.str()] = inner->decl;
        }
    }

    std::map<std::pair<SegmentId, uint32_t>, Locals> scopes_;
};

/// A scalar, by an expression that names it.
using Scalars = std::map<std::string, Scalar>;

void addScalars(Recording& recording, const Value& value, const std::string& path, Scalars& scalars) {
    if (value.kind == Value::Kind::Scalar) {
        const bool isEnum = value.source != nullptr && value.source->kind == ir::SourceType::Kind::Enum;
        scalars[isEnum ? "int64_t(" + path + ")" : path] = recording.scalars(value).at(0);
    }
    if (value.kind == Value::Kind::Pointer || value.kind == Value::Kind::Buffer) return;
    if (value.kind == Value::Kind::Optional) scalars[path + ".hasValue"] = Scalar::ofBool(value.partCount != 0);
    for (const Value& part : recording.parts(value, 0, mostPartsPrinted)) {
        addScalars(recording, part,
                   part.name == "base" && part.kind == Value::Kind::Struct
                       ? path
                       : path + (part.name[0] == '[' ? "" : ".") + part.name,
                   scalars);
    }
}

class Sample {
public:
    Sample(Subject& subject, Recording& recording, SourceRange statement, const Locals& locals)
        : subject_(subject),
          place_(subject.placeOf(statement)),
          bytes_(subject.workspace.sources().resolve(statement)),
          hasDerivatives_(hasDerivatives(recording)) {
        for (Position position = 0; position < recording.size(); ++position) {
            const Stop stop = recording.stop(position);
            if (stop.range != statement || stop.kind != Stop::Kind::Statement || stop.sweep == Sweep::Backward)
                continue;
            // A `printf` is an effect, which ends what `[PreferRecompute]` does.
            if (isRunAgain(recording.stack(position))) continue;
            for (Thread thread = 0; thread < recording.threads().size(); ++thread) {
                if (recording.isActive(position, thread))
                    addVisit(recording, recording.locals(position, thread, 0), locals);
            }
        }
    }

    /// It changes the file and changes it back, which ends all ranges in it.
    void compare(Tally& tally) {
        // A field may be private, or be there in only some instances of a generic.
        for (const bool withFields : {true, false}) {
            const std::vector<std::string> paths = commonPaths(withFields);
            const std::optional<Subject::Outcome> outcome = paths.empty() ? std::nullopt : runWithPrint(paths);
            if (!outcome) continue;
            expectPrinted(outcome->printed, paths);
            tally["scalars that equal a printf"] += paths.size() * visits_.size();
            ++tally["statements with a printf"];
            return;
        }
        ++tally["sampled statements with nothing that a printf can print"];
    }

private:
    void addVisit(Recording& recording, const std::vector<Value>& shown, const Locals& locals) {
        Scalars& scalars = visits_.emplace_back();
        for (const auto& [name, decl] : locals) {
            const sema::Type type = sema::typeOf(decl);
            const auto value = std::ranges::find(shown, name, &Value::name);
            const bool hasValue = !name.empty() && !sema::isPack(decl) && !sema::is(type, sema::BuiltinType::Void) &&
                                  type->kind != sema::TermKind::Expand && !(type->decl && sema::isPack(type->decl));
            if (value == shown.end() && hasValue)
                throw Disagreement(fmt::format("{} does not show '{}'", place_, name));
            // One that may have no value yet would print whatever the optimizer likes.
            const bool mayBeUnset = decl->kind == sema::DeclKind::Parameter
                                        ? decl->has(syntax::Modifier::Out) && !decl->has(syntax::Modifier::In)
                                        : decl->syntax != nullptr && decl->syntax->initializer == nullptr;
            if (value == shown.end() || mayBeUnset) continue;
            const bool isErased = sema::isInterfaceType(type);
            addScalars(recording, *value, isErased ? fmt::format("({} as {}).value", name, value->typeName) : name,
                       scalars);
        }
        const auto self = std::ranges::find(shown, "this", &Value::name);
        if (self != shown.end()) addScalars(recording, *self, "this", scalars);
    }

    std::vector<std::string> commonPaths(bool withFields) const {
        std::vector<std::string> paths;
        for (const auto& [path, number] : visits_.at(0)) {
            const auto hasIt = [&](const Scalars& visit) { return visit.contains(path); };
            if ((withFields || path.find('.') == std::string::npos) && std::ranges::all_of(visits_, hasIt))
                paths.push_back(path);
        }
        return paths;
    }

    std::optional<Subject::Outcome> runWithPrint(const std::vector<std::string>& paths) {
        std::string format;
        std::string arguments;
        for (const std::string& path : paths) {
            format += " %.17g";
            arguments += fmt::format(", double({})", path);
        }
        const std::string path = subject_.workspace.sources().file(bytes_.file).path();
        const std::string text = subject_.workspace.sources().file(bytes_.file).text();
        subject_.setText(
            path, std::string(text).insert(bytes_.begin, fmt::format(R"(printf("\n@{}\n"{}); )", format, arguments)));
        std::optional<Subject::Outcome> outcome = subject_.run(oneGroup);
        subject_.setText(path, text);
        return outcome;
    }

    void expectPrinted(const std::string& printed, const std::vector<std::string>& paths) const {
        std::istringstream lines(printed);
        size_t count = 0;
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("@ ") || count++ >= visits_.size()) continue;
            char* rest = line.data() + 1;
            for (const std::string& path : paths) {
                const double theirs = std::strtod(rest, &rest);
                const Scalar ours = visits_[count - 1].at(path);
                if (!agrees(ours, theirs, hasDerivatives_))
                    throw Disagreement(
                        fmt::format("at {}, {} shows {} and prints {}", place_, path, ours.toString(), theirs));
            }
        }
        if (count != visits_.size())
            throw Disagreement(fmt::format("{} has {} stops and prints {} times", place_, visits_.size(), count));
    }

    Subject& subject_;
    std::string place_;
    FileRange bytes_;
    bool hasDerivatives_;
    std::vector<Scalars> visits_;
};

/// Whether its function also runs with no stops, in a derivative that is differentiated again.
bool isSteppedOver(const Recording& recording, const Stop& stop) {
    return std::ranges::any_of(recording.module().sourceMap->unprobed,
                               [&](const ir::Function* function) { return function->range == stop.function->range; });
}

/// Whether a statement can be written in front of it.
bool followsStatement(const SourceManager& sources, SourceRange range) {
    const std::string_view before = sources.text({range.segment, range.first - 1, range.first - 1});
    return before == ";" || before == "{" || before == "}";
}

}  // namespace

void checkPrints(Subject& subject, size_t samples, Tally& tally) {
    std::vector<Sample> chosen;
    {
        const std::unique_ptr<Recording> recording = subject.record(oneGroup);
        recording->extend(UINT32_MAX);
        const Scopes scopes(*subject.workspace.moduleOf(subject.selection.path));
        std::vector<SourceRange> statements;
        for (Position position = 0; position < recording->size(); ++position) {
            const Stop stop = recording->stop(position);
            if (stop.kind == Stop::Kind::Statement && scopes.at(stop.range) != nullptr &&
                !isSteppedOver(*recording, stop) && followsStatement(subject.workspace.sources(), stop.range) &&
                std::ranges::count(statements, stop.range) == 0)
                statements.push_back(stop.range);
        }
        for (; chosen.size() < samples && !statements.empty(); statements.pop_back()) {
            std::swap(statements[subject.random() % statements.size()], statements.back());
            chosen.emplace_back(subject, *recording, statements.back(), *scopes.at(statements.back()));
        }
    }
    for (Sample& sample : chosen) sample.compare(tally);
}

}  // namespace slanglens::debugging
