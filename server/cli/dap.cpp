// `slanglens dap`, and the launches that `run` and `render` suggest for it.
#include "server/cli/running.h"
#include "server/dap/adapter.h"
#include "server/lsp/launches.h"

namespace slanglens::server {
namespace {

dap::Flags readFlags(std::vector<std::string> words) {
    try {
        const Invocation given = parseLaunchFlags(std::move(words));
        if (given.usesVulkan) throw UsageError("the debugger runs only with --device cpu");
        return {.settings = given.flags,
                .editorSettings = given.editorSettings,
                .profile = given.profile,
                .stage = given.stages.empty() ? std::nullopt : given.stages.back(),
                .options = runOptionsOf(given),
                .arguments = argumentsOf(given),
                .groups = given.groups,
                .fillSeed = given.fillSeed,
                .frame = frameOf(given),
                .hasSize = !given.size.empty()};
    } catch (const UsageError& error) {
        throw Refusal(std::string("in 'args': ") + error.what());
    }
}

/// The command's own, without those that a launch has a field for and those that say what to write.
std::vector<std::string> flagsForLaunch(const Invocation& invocation) {
    constexpr std::array<std::string_view, 8> valued{"--entry",  "--function",   "--save", "-o",
                                                     "--output", "--derivative", "--step", "--frames"};
    std::vector<std::string> flags;
    for (size_t at = 0; at < invocation.words.size(); ++at) {
        const std::string& word = invocation.words[at];
        const std::string_view name = std::string_view(word).substr(0, word.starts_with("--") ? word.find('=') : 2);
        if (std::ranges::count(valued, name) != 0)
            at += name.size() == word.size() ? 1 : 0;
        else if (word != invocation.paths.front() && word != "--forward")
            flags.push_back(word);
    }
    if (invocation.command == renderCommand && invocation.size.empty() && invocation.textures.empty())
        flags.emplace_back("--size=512x512");
    return flags;
}

}  // namespace

void suggestLaunches(const Invocation& invocation, const Diagnostics& findings) {
    if (!isTerminal(stderr) || invocation.usesVulkan || invocation.frames > 1) return;
    std::set<const DiagnosticKind*> kinds;
    for (const Diagnostic& finding : findings.items()) {
        Json launch = launchOfFinding(finding);
        if (launch.is_null() || !kinds.insert(finding.kind).second) continue;
        launch.update(
            {{"program", invocation.paths.front()}, {"args", flagsForLaunch(invocation)}, {"cwd", currentFolder()}});
        if (!invocation.entries.empty()) launch["entry"] = invocation.entries.front();
        if (!invocation.function.empty()) launch["function"] = invocation.function;
        fmt::print(stderr, "to debug {}, launch: {}\n", finding.kind->code, protocol::dump(launch));
    }
}

ExitStatus dapCommand(const Invocation&) {
    if (isTerminal(stdin)) std::fputs("slanglens is waiting for a debugger's client on standard input.\n", stderr);
    dap::serve(*protocol::standardStreams(), readFlags);
}

}  // namespace slanglens::server
