// A recording of source text, and its answers as text.
#pragma once

#include <gtest/gtest.h>

#include "debug/recording.h"
#include "pipeline/compile.h"
#include "tests/support/memory_host.h"

namespace slanglens::debug {

/// Lines count from 1 at the first that is not empty, so a raw string can start with a line break.
class Session {
public:
    /// With no function, it is the text's entry point.
    explicit Session(const std::string& text, const std::string& function = "run") {
        host.files["/test.slang"] = text.substr(text.find_first_not_of('\n'));
        compile(function);
    }
    Session(const std::map<std::string, std::string>& files, const std::string& function) {
        host.files = files;
        compile(function);
    }

    Recording* operator->() const { return recording_.get(); }

    void give(const std::string& name, const std::vector<double>& numbers) {
        interp::Values values;
        for (const double number : numbers) values.push_back(Scalar::ofReal(ScalarKind::Double, number));
        const auto input = std::ranges::find(recording_->inputs(), name, &interp::Input::name);
        bindings.buffers[name] = {interp::pack(*input, values)};
    }
    /// Records to the end.
    Session& run(const Start& from = GridStart{}) {
        start(from);
        recording_->extend(UINT32_MAX);
        return *this;
    }
    void start(const Start& from = GridStart{}) {
        Diagnostics diagnostics;
        if (!recording_->start(from, bindings, limits, diagnostics)) fail(diagnostics);
        thread = recording_->firstThread();
    }

    uint32_t lineOf(SourceRange range) {
        const FileRange bytes = workspace_.sources().resolve(range);
        return workspace_.sources().file(bytes.file).lineColumn(bytes.begin).line + 1;
    }
    std::string textOf(SourceRange range) { return std::string(workspace_.sources().text(range)); }
    /// Of the thread's stops but for events. Those of a backward sweep have a minus sign.
    std::string lines() {
        std::string text;
        for (Position at = 0; at < recording_->size(); ++at) {
            const Stop stop = recording_->stop(at);
            if (!recording_->isActive(at, thread) || stop.kind == Stop::Kind::Event) continue;
            text += fmt::format("{}{}{}", text.empty() ? "" : " ", stop.isBackward ? "-" : "", lineOf(stop.range));
        }
        return text;
    }
    /// The thread's stop at that line, as `lines` has it, after `skipped` others there.
    Position at(int line, int skipped = 0) {
        for (Position at = 0; recording_->extend(at + 1); ++at) {
            const Stop stop = recording_->stop(at);
            if (recording_->isActive(at, thread) && stop.kind != Stop::Kind::Event && stop.isBackward == (line < 0) &&
                lineOf(stop.range) == static_cast<uint32_t>(std::abs(line)) && skipped-- == 0)
                return at;
        }
        throw std::runtime_error(fmt::format("no stop at line {}", line));
    }

    std::string show(const Value& value) {
        const std::optional<Value> derivative = recording_->derivativeOf(value);
        return recording_->text(value) + (derivative ? " d " + recording_->text(*derivative) : "");
    }
    std::string show(const std::vector<Value>& values, bool withTypes = false) {
        std::string text;
        for (const Value& value : values) {
            text += fmt::format("{}{}{}={}", text.empty() ? "" : "; ", withTypes ? value.typeName + " " : "",
                                value.name, show(value));
        }
        return text;
    }
    std::string locals(Position position, size_t frame = 0) {
        return show(recording_->locals(position, thread, frame));
    }
    /// A local or a global.
    Value find(Position position, const std::string& name, size_t frame = 0) {
        for (const auto& scope : {recording_->locals(position, thread, frame), recording_->globals(position, thread)}) {
            if (const auto found = std::ranges::find(scope, name, &Value::name); found != scope.end()) return *found;
        }
        throw std::runtime_error("no variable " + name);
    }
    std::string stack(Position position) {
        static constexpr std::array sweeps{"", " primal", " backward", " tangent", " backward rule", " forward rule"};
        std::string text;
        for (const Frame& frame : recording_->stack(position)) {
            text += fmt::format("{}{}:{}{}", text.empty() ? "" : " < ", frame.function->name, lineOf(frame.statement),
                                sweeps.at(static_cast<size_t>(frame.sweep)));
        }
        return text;
    }
    void set(const Value& value, double number) {
        recording_->set(value, std::array{Scalar::ofReal(ScalarKind::Double, number)});
    }
    std::vector<double> result() {
        recording_->extend(UINT32_MAX);
        std::vector<double> numbers;
        for (const Scalar scalar : recording_->outputs(thread).value_or(interp::Values()))
            numbers.push_back(scalar.real());
        return numbers;
    }

    test::MemoryHost host;
    interp::Bindings bindings;
    Limits limits;
    Thread thread = 0;

private:
    static void fail(const Diagnostics& diagnostics) {
        std::string text;
        for (const Diagnostic& each : diagnostics.items()) text += each.message + "\n";
        throw std::runtime_error(text);
    }

    void compile(const std::string& function) {
        Diagnostics diagnostics;
        std::unique_ptr<ir::Module> module = pipeline::lowerSelection(
            workspace_, {.path = "/test.slang", .function = function}, {.keepsSource = true}, diagnostics);
        if (module != nullptr) recording_ = Recording::prepare(std::move(module), {}, diagnostics);
        if (recording_ == nullptr) fail(diagnostics);
    }

    workspace::Workspace workspace_{host};
    std::unique_ptr<Recording> recording_;
};

}  // namespace slanglens::debug
