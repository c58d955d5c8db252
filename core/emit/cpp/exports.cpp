// The functions by which a host runs a compute entry point in C++. Their interface is that of slangc's `cpp` target.
#include <algorithm>

#include "emit/cpp/cpp.h"
#include "layout/type_layout.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view threadGroup =
    R"(// Gives each thread of a group a thread of the host. A barrier waits for those that have not ended.
class ThreadGroup {
public:
    template <typename Size, typename Body>
    void run(Size size, Body body);

    void wait() {
        std::unique_lock<std::mutex> lock(mutex_);
        const uint64_t round = round_;
        ++waiting_;
        releaseIfComplete();
        released_.wait(lock, [&] { return round_ != round; });
    }

private:
    void releaseIfComplete() {
        if (waiting_ < running_) return;
        waiting_ = 0;
        ++round_;
        released_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable released_;
    uint32_t running_ = 0, waiting_ = 0;
    uint64_t round_ = 0;
};

inline thread_local ThreadGroup* currentGroup;

template <typename Size, typename Body>
void ThreadGroup::run(Size size, Body body) {
    std::vector<std::thread> threads(size.x * size.y * size.z);
    running_ = uint32_t(threads.size());
    for (uint32_t at = 0; at < threads.size(); ++at) {
        threads[at] = std::thread([&, at] {
            currentGroup = this;
            body(Size{at % size.x, at / size.x % size.y, at / size.x / size.y});
            const std::lock_guard<std::mutex> lock(mutex_);
            --running_;
            releaseIfComplete();
        });
    }
    for (std::thread& thread : threads) thread.join();
})";

bool waitsAtBarriers(const Function* function, HashSet<const Function*>& seen) {
    return seen.insert(function).second && std::ranges::any_of(allInsts(function->body), [&](const Inst* inst) {
               return inst->callee != nullptr ? waitsAtBarriers(inst->callee, seen)
                                              : inst->op == Op::Barrier && (inst->immediate & barrierSync) != 0;
           });
}

/// `head` has the axis as `{0}`.
std::string loopsOver(std::string_view head, const std::vector<std::string>& body) {
    std::string text;
    for (const char axis : {'z', 'y', 'x'}) text += "\n    " + fmt::format(fmt::runtime(head), axis);
    return fmt::format("{} {{\n        {}\n    }}", text, join(body, "\n        "));
}

/// The statements that run one thread, where `blockIdx`, `threadIdx`, `blockDim` and the group's memory are declared.
std::vector<std::string> callOf(CppDialect& dialect, const Function* entry) {
    std::vector<std::string> lines;
    std::vector<std::string> arguments;
    for (const Inst* uniforms : entry->parameters)
        arguments.push_back(fmt::format("static_cast<{}>(entryPointParams)", dialect.typeName(uniforms->type)));
    for (const Inst* global : dialect.globalsOf(entry)) {
        if (dialect.passedGlobal(global).empty()) continue;
        const Type* type = global->type->element;
        if (global->type->space == AddressSpace::Private) lines.push_back(dialect.privateGlobal(global));
        arguments.push_back(global->type->space == AddressSpace::Uniform
                                ? fmt::format("static_cast<{}>(globalParams)", dialect.typeName(type))
                                : dialect.nameOf(global));
    }
    lines.push_back(fmt::format("{}({});", dialect.functionName(entry), join(arguments)));
    return lines;
}

}  // namespace

Text cppGroupBarrier(CppDialect& dialect) {
    for (const std::string_view header : {"condition_variable", "mutex", "thread", "vector"})
        dialect.output.require(fmt::format("#include <{}>", header));
    dialect.prelude(threadGroup);
    return {"currentGroup->wait()"};
}

std::string cppExports(CppDialect& dialect, const Function* entry) {
    Output& output = dialect.output;
    const std::string name = output.nameOf(&entry->stage, {});
    const std::string triple = dialect.typeName(output.module.vectorType(ScalarKind::UInt32, 3));
    const auto exported = [&](std::string_view suffix, std::string_view input, const std::string& body) {
        return fmt::format("extern \"C\" void {}{}({}* varying, void* entryPointParams, void* globalParams) {{{}\n}}",
                           name, suffix, input, body);
    };
    output.helper(fmt::format("struct ComputeVaryingInput {{ {} startGroupID, endGroupID; }};", triple));
    const std::string size =
        fmt::format("\n    [[maybe_unused]] const {} blockDim{{{}}};", triple, join(groupSize(output, entry, false)));
    const std::string_view overThreads = "for (threadIdx.{0} = 0; threadIdx.{0} < blockDim.{0}; ++threadIdx.{0})";

    std::string shared;
    for (const Inst* global : dialect.globalsOf(entry)) {
        if (global->type->space == AddressSpace::Workgroup) shared += "\n    " + dialect.privateGlobal(global);
    }
    HashSet<const Function*> seen;
    const bool waits = waitsAtBarriers(entry, seen);
    const std::vector<std::string> call = callOf(dialect, entry);
    std::string group =
        fmt::format("{}\n    [[maybe_unused]] const {} blockIdx = varying->startGroupID;{}", size, triple, shared);
    std::string thread;
    if (waits) {
        group += fmt::format("\n    ThreadGroup().run(blockDim, [&]({} threadIdx) {{\n        {}\n    }});", triple,
                             join(call, "\n        "));
    } else {
        group += fmt::format("\n    {} threadIdx;{}", triple, loopsOver(overThreads, call));
    }
    // A thread can run alone only if it shares nothing with its group.
    if (!waits && shared.empty()) {
        output.helper(fmt::format("struct ComputeThreadVaryingInput {{ {} groupID, groupThreadID; }};", triple));
        thread = exported(
            "_Thread", "ComputeThreadVaryingInput",
            fmt::format("\n    [[maybe_unused]] const {} blockDim{{{}}}, blockIdx = varying->groupID, threadIdx = "
                        "varying->groupThreadID;\n    {}",
                        triple, join(groupSize(output, entry, false)), join(call, "\n    ")));
    }
    const std::string all =
        fmt::format("\n    {} at;", triple) +
        loopsOver("for (at.{0} = varying->startGroupID.{0}; at.{0} < varying->endGroupID.{0}; ++at.{0})",
                  {"ComputeVaryingInput group{at, at};", name + "_Group(&group, entryPointParams, globalParams);"});
    return join({thread, exported("_Group", "ComputeVaryingInput", group), exported("", "ComputeVaryingInput", all)},
                "\n\n");
}

}  // namespace slanglens::emit
