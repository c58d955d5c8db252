#include "emit/slang/source_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "emit/slang/gradient_flow.h"
#include "emit/slang/wrapping.h"
#include "ir/builder.h"
#include "ir/tentative_names.h"

namespace slanglens::emit {

using namespace ir;

namespace {

using Line = std::pair<FileId, uint32_t>;

Line lineOf(const Inst* inst, const SourceManager& sources) {
    const FileRange range = sources.resolve(inst->range);
    if (!range.valid()) return {};
    const SourceFile& file = sources.file(range.file);
    uint32_t line = file.lineColumn(range.begin).line;
    // The attributes of a loop or a branch may have lines of their own.
    const auto isAttribute = [&] {
        const std::string_view text = file.lineText(line);
        const size_t first = text.find_first_not_of(" \t");
        return first != std::string_view::npos && text[first] == '[' && text[text.find_last_not_of(" \t")] == ']';
    };
    while (!inst->regions.empty() && line + 1 < file.lineCount() && isAttribute()) ++line;
    return {range.file, line};
}

class SumSplitter {
public:
    SumSplitter(Module& module, const Function* function, const SourceManager& sources)
        : module_(module), sources_(sources), insts_(allInsts(function->body)), gradients_(gradientsIn(function)) {
        for (const Inst* inst : insts_) {
            positions_.emplace(inst, positions_.size());
            for (const Inst* operand : inst->operands()) ++uses_[operand];
        }
    }

    void run() {
        for (auto at = insts_.rbegin(); at != insts_.rend(); ++at) {
            if (!isGathering(*at) || seen_.contains(*at) || addsToVariable(*at)) continue;
            terms_.clear();
            collect(*at, {}, false);
            std::set<Line> lines;
            for (const Term& term : terms_) {
                const Op op = term.user->operand(term.operand)->op;
                if (op != Op::Load && term.user->op != Op::Construct) lines.insert(lineOf(term.user, sources_));
                if (term.after != term.user) lines.insert(lineOf(term.after, sources_));
            }
            if (lines.size() > 1) split(*at);
        }
    }

private:
    struct Term {
        /// The sum or the vector that has it as this operand.
        Inst* user;
        size_t operand;
        /// Where it is known, and on which line.
        Inst* after;
        std::vector<size_t> path;
        bool isSubtracted;
    };

    bool isGathering(const Inst* inst) const {
        const bool isByParts = inst->op == Op::Construct && inst->operandCount() == inst->type->partCount();
        return gradients_.contains(inst) && inst->type->isNumeric() && inst->type->hasFloats() &&
               (inst->op == Op::Add || inst->op == Op::Subtract || isByParts);
    }

    /// It is printed with `+=` as it is.
    static bool addsToVariable(const Inst* sum) {
        return sum->op != Op::Construct && sum->operand(0)->op == Op::Load && sum->name.empty();
    }

    void collect(Inst* sum, const std::vector<size_t>& path, bool isSubtracted) {
        seen_.insert(sum);
        for (size_t index = 0; index < sum->operandCount(); ++index) {
            Inst* value = sum->operand(index);
            if (value == module_.zero(value->type)) continue;
            Term term{sum, index, sum, path, isSubtracted != (sum->op == Op::Subtract && index == 1)};
            if (sum->op == Op::Construct) term.path.push_back(index);
            const bool isOwn = value->parent == sum->parent && uses_[value] == 1 && gradients_.contains(value) &&
                               (value->name.empty() || isTentative(value->name));
            if (isOwn && isGathering(value)) {
                collect(value, term.path, term.isSubtracted);
                continue;
            }
            if (isOwn && value->op != Op::Load) term.after = value;
            terms_.push_back(std::move(term));
        }
    }

    void split(Inst* sum) {
        std::ranges::stable_sort(terms_, {}, [&](const Term& term) { return positions_.at(term.after); });
        Builder builder(module_);
        Inst* variable = nullptr;
        const Inst* previous = nullptr;
        for (const Term& term : terms_) {
            if (std::exchange(previous, term.after) != term.after) builder.moveTo(sum->parent, term.after->next);
            builder.range = term.after->range;
            Inst* value = term.user->operand(term.operand);
            if (variable == nullptr && term.path.empty()) {
                variable =
                    builder.variableWith(term.isSubtracted ? builder.unary(Op::Negate, value) : value, sum->name);
                continue;
            }
            if (variable == nullptr) variable = builder.variableWith(module_.zero(sum->type), sum->name);
            Inst* place = variable;
            for (const size_t part : term.path) place = builder.partAddress(place, part);
            const bool isNegation = value->op == Op::Negate && term.after == value;
            Inst* before = builder.load(place);
            builder.store(place, builder.binary(term.isSubtracted != isNegation ? Op::Subtract : Op::Add, before,
                                                isNegation ? value->operand(0) : value));
        }
        if (previous != sum) builder.moveTo(sum->parent, sum->next);
        builder.range = sum->range;
        sum->replaceWith(builder.load(variable));
    }

    Module& module_;
    const SourceManager& sources_;
    const std::vector<Inst*> insts_;
    const HashSet<const Inst*> gradients_;
    HashMap<const Inst*, size_t> positions_;
    HashMap<const Inst*, size_t> uses_;
    HashSet<const Inst*> seen_;
    std::vector<Term> terms_;
};

/// On one line of at most `room` bytes, which cannot join the next one.
std::string asComment(std::string_view text, size_t room) {
    std::string comment = "//";
    bool followsSpace = true;
    for (const char letter : text) {
        const bool isSpace = static_cast<unsigned char>(letter) <= ' ' || letter == '\\';
        if (!isSpace && followsSpace) comment += ' ';
        if (!isSpace) comment += letter;
        followsSpace = isSpace;
        if (comment.size() <= room) continue;
        size_t end = room - 3;
        while ((static_cast<unsigned char>(comment[end]) & 0xC0U) == 0x80) --end;
        return comment.substr(0, end) + "...";
    }
    return comment;
}

class HeadingFinder {
public:
    HeadingFinder(const Locals& locals, const SourceManager& sources)
        : temporaries_(*locals.temporaries), sources_(sources), gradients_(gradientsIn(locals.function)) {}

    HashMap<const Inst*, Heading> headings;

    void findIn(const Region* region, Line shown, size_t depth) {
        // Values that are computed again go under the heading of the first statement that follows them.
        const Inst* groupStart = nullptr;
        // What comes first in the function is its primal sweep.
        bool isOpening = depth == 1;
        for (const Inst* inst : *region) {
            if (temporaries_.isInlined(inst) ||
                (inst->op == Op::Variable && temporaries_.initializerOf(inst) != nullptr))
                continue;
            if (groupStart == nullptr || isOpening) groupStart = inst;
            if (!reverses(inst)) {
                if (!inst->regions.empty()) groupStart = nullptr;
                continue;
            }
            const Line line = lineOf(inst, sources_);
            if (line.first != FileId::None && std::exchange(shown, line) != line) {
                const SourceFile& file = sources_.file(line.first);
                const std::string text =
                    fmt::format("{}:{}: {}", file.path().substr(file.path().find_last_of('/') + 1), line.second + 1,
                                file.lineText(line.second).substr(0, 8 * viewWidth));
                headings[groupStart] = {asComment(text, viewWidth - std::min(4 * depth, viewWidth / 2)), inst->range};
            }
            groupStart = nullptr;
            isOpening = false;
            for (const Region* inner : inst->regions) findIn(inner, shown, depth + 1);
            if (!inst->regions.empty()) shown = Line();
        }
    }

private:
    bool reverses(const Inst* inst) const {
        const bool declaresZero = inst->op == Op::Store && inst->operand(0)->op == Op::Variable &&
                                  temporaries_.initializerOf(inst->operand(0)) == inst &&
                                  !gradients_.contains(inst->operand(1));
        return gradients_.contains(inst) && inst->op != Op::Variable && !declaresZero;
    }

    const Temporaries& temporaries_;
    const SourceManager& sources_;
    const HashSet<const Inst*> gradients_;
};

}  // namespace

void sumByLine(Module& module, Function* function, const SourceManager& sources) {
    SumSplitter(module, function, sources).run();
}

void keepToLines(const Function* function, const ValueNames& names, const SourceManager& sources) {
    const HashSet<const Inst*> gradients = gradientsIn(function);
    for (const Inst* user : allInsts(function->body)) {
        for (Inst* value : gradients.contains(user) ? user->operands() : Insts()) {
            const bool isWork = (isComputation(value->op) && value->op != Op::Negate) || value->op == Op::Call;
            if (isWork && gradients.contains(value) && value->name.empty() && names.contains(value) &&
                lineOf(value, sources) != lineOf(user, sources))
                value->name = names.at(value);
        }
    }
}

HashMap<const Inst*, Heading> headingsOf(const Locals& locals, const SourceManager& sources) {
    HeadingFinder finder(locals, sources);
    finder.findIn(locals.function->body, {}, 1);
    return std::move(finder.headings);
}

}  // namespace slanglens::emit
