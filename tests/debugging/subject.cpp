#include "tests/debugging/subject.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace slanglens::debugging {

namespace {

[[noreturn]] void refuse(const Diagnostics& diagnostics) {
    const auto error = std::ranges::find(diagnostics.items(), Severity::Error, &Diagnostic::severity);
    throw Disagreement("the debugger refuses it: " + (error != diagnostics.items().end() ? error->message : ""));
}

}  // namespace

bool agrees(Scalar debugged, double optimized, bool hasDerivatives) {
    const double own = debugged.real();
    if (own == optimized || (std::isnan(own) && std::isnan(optimized))) return true;
    // The second is the corpus's own, and leaves room for a `half` on the way.
    const double tolerance = debugged.kind == ScalarKind::Double ? 1e-8 : 2e-4;
    return hasDerivatives && isFloat(debugged.kind) &&
           std::abs(own - optimized) <= tolerance * std::max(1.0, std::abs(own));
}

bool hasDerivatives(const debug::Recording& recording) {
    return std::ranges::any_of(recording.module().functions, &ir::Function::primal);
}

bool isRunAgain(std::span<const debug::Frame> stack) {
    return std::ranges::adjacent_find(stack, [](const debug::Frame& callee, const debug::Frame& caller) {
               return callee.sweep == ir::Sweep::Primal && caller.sweep == ir::Sweep::Backward;
           }) != stack.end();
}

std::string DiskHost::canonical(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().generic_string();
}

bool DiskHost::exists(const std::string& path) {
    return files.contains(path) || std::filesystem::is_regular_file(path);
}

std::optional<std::string> DiskHost::read(const std::string& path) {
    if (files.contains(path) || !exists(path)) return MemoryHost::read(path);
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::optional<Subject::Outcome> Subject::run(std::array<uint32_t, 3> groupCount) {
    Diagnostics ofCompiling;
    const std::unique_ptr<ir::Module> module = pipeline::lowerSelection(workspace, selection, {}, ofCompiling);
    if (module == nullptr || !pipeline::finish(*module, ofCompiling)) return {};
    const std::optional<interp::Program> program = interp::Program::prepare(*module, module->roots[0], {}, ofCompiling);
    if (!program) return {};
    Outcome outcome{bindings};
    const interp::Outcome ran = program->dispatch(groupCount, outcome.bindings, {.cores = 1}, outcome.diagnostics);
    outcome.printed = ran.printed;
    outcome.finished = ran.finished;
    return outcome;
}

std::unique_ptr<debug::Recording> Subject::record(std::array<uint32_t, 3> groupCount) {
    Diagnostics diagnostics;
    std::unique_ptr<ir::Module> module =
        pipeline::lowerSelection(workspace, selection, {.keepsSource = true}, diagnostics);
    std::unique_ptr<debug::Recording> recording =
        module != nullptr ? debug::Recording::prepare(std::move(module), {}, diagnostics) : nullptr;
    if (recording == nullptr) refuse(diagnostics);
    restart(*recording, groupCount);
    return recording;
}

void Subject::restart(debug::Recording& recording, std::array<uint32_t, 3> groupCount) const {
    Diagnostics diagnostics;
    if (!recording.start(debug::GridStart{groupCount}, bindings, {}, diagnostics)) refuse(diagnostics);
}

void Subject::setText(const std::string& path, std::string text) {
    host.files[path] = std::move(text);
    workspace.fileChanged(path);
}

std::string Subject::placeOf(SourceRange range) {
    const FileRange bytes = workspace.sources().resolve(range);
    if (!bytes.valid()) return "nowhere";
    const SourceFile& file = workspace.sources().file(bytes.file);
    return fmt::format("{}:{}", std::filesystem::path(file.path()).filename().string(),
                       file.lineColumn(bytes.begin).line + 1);
}

}  // namespace slanglens::debugging
