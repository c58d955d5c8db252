// The example that gives one pixel of a preview.
#include <algorithm>
#include <filesystem>
#include <set>

#include "base/paths.h"
#include "base/system_value.h"
#include "interp/shapes.h"
#include "sema/types.h"
#include "server/features/examples.h"
#include "server/features/fixes/fixes.h"
#include "server/features/views.h"
#include "server/run/evaluation.h"
#include "server/run/preview.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;

std::string literalOf(double number) { return Scalar::ofReal(ScalarKind::Float, number).toString(); }

/// Gives each parameter what `pipeline/painter.cpp` does.
class PixelCall {
public:
    PixelCall(const Scene& scene, const PreviewQuery& query, uint32_t x, uint32_t y)
        : scene_(scene), query_(query), x_(x + 0.5), y_(y + 0.5) {
        for (const auto& [name, numbers] : query.values) {
            for (const double number : numbers)
                bindings_.uniforms[name].push_back(Scalar::ofReal(ScalarKind::Double, number));
        }
    }

    std::string write(Decl* function, const ExpressionInputs& files) {
        std::vector<std::string> arguments;
        for (const sema::SignatureParameter& parameter : sema::signatureOf(sema::selfRef(function)).parameters) {
            const std::string name = parameter.name.str();
            const bool isVarying =
                scene_.subject.kind == Drawable::Fragment && !parameter.decl->has(syntax::Modifier::Uniform);
            parameters_.insert(name);
            if (parameter.direction == sema::Direction::Out) {
                arguments.push_back(name);
                continue;
            }
            arguments.push_back(argument(parameter.decl, parameter.type, name, isVarying));
            if (parameter.direction == sema::Direction::In || arguments.back() == name) continue;
            items_.push_back(name + " = " + std::exchange(arguments.back(), name));
        }
        for (const ShaderInput& input : scene_.inputs) addGlobal(input, files);
        return fmt::format("{}({}){}{}", function->name, joined(arguments, ", "), items_.empty() ? "" : " where ",
                           joined(items_, ", "));
    }

private:
    eval::Value valueOf(const ShaderInput& input) const {
        interp::Values values = scene_.valueOf(input, query_.frame, bindings_);
        const std::vector<interp::Leaf> leaves = interp::Shapes(false).dataOf(input.element);
        for (size_t at = 0; at < values.size(); ++at) values[at] = convert(values[at], leaves[at].kind);
        std::span<const Scalar> rest = values;
        return eval::takeValue(input.element, rest);
    }

    std::string argument(Decl* decl, sema::Type type, const std::string& name, bool isVarying) {
        type = sema::withoutNoDiff(type);
        const std::string spelling = sema::toString(type);
        const auto semantics = decl->syntax->modifiers.semantics;
        const SystemValue system = semantics.empty() ? SystemValue::None : findSystemSemantic(semantics[0].name.text());
        if (system == SystemValue::Position && isVarying) {
            const std::string swizzle = spelling == "float2" ? ".xy" : spelling == "float3" ? ".xyz" : "";
            return fmt::format("float4({}, {}, 0.0, 1.0){}", literalOf(x_), literalOf(y_), swizzle);
        }
        if ((system == SystemValue::IsFrontFace || system == SystemValue::Coverage) && isVarying)
            return spelling + "(1)";
        const bool mayBeCoordinate =
            isVarying || (scene_.subject.kind == Drawable::Function && name == decl->name.text());
        if (spelling == "float2" && mayBeCoordinate && system == SystemValue::None &&
            std::exchange(lacksCoordinate_, false))
            return fmt::format("float2({}, {})", literalOf(x_ / query_.frame.width),
                               literalOf(y_ / query_.frame.height));
        if (sema::isRefTo(type, DeclKind::Struct) && !sema::isInLibrary(type->decl)) {
            std::vector<std::string> fields;
            for (Decl* field : sema::fieldsOf(type->decl)) {
                fields.push_back(argument(field, sema::typeOf(sema::makeRef(field, type->arguments)),
                                          name + "." + field->name.str(), isVarying));
            }
            return spelling + "(" + joined(fields, ", ") + ")";
        }
        const auto input = std::ranges::find(scene_.inputs, name, &ShaderInput::name);
        if (input == scene_.inputs.end()) return "{}";
        if (input->kind != Kind::Uniform) return name;
        eval::Value value = valueOf(*input);
        nameCases(value, type);
        return toSlang(value);
    }

    void addGlobal(const ShaderInput& input, const ExpressionInputs& files) {
        if (!input.isUsed || input.name.starts_with("__")) return;
        if (const auto file = query_.files.find(input.name); file != query_.files.end()) {
            const std::string path = canonicalPath(file->second);
            const std::string relative = std::filesystem::path(path).lexically_relative(files.folder).generic_string();
            if (!isWithin(path, files.workspace))
                throw Refusal(fmt::format("an example reads only the workspace, so move '{}' there", fileName(path)));
            if (relative.find_first_of("\"\\\r\n") != std::string::npos)
                throw Refusal(fmt::format("the name '{}' cannot be written in an example", fileName(path)));
            items_.push_back(fmt::format("{} = \"{}\"", input.name, relative));
        } else if (input.kind == Kind::Texture && !input.isWritable) {
            throw Refusal(fmt::format("choose a file for '{}' first, since an example has no pattern", input.name));
        }
        if (input.kind != Kind::Uniform || !input.element->isNumeric() ||
            parameters_.contains(input.name.substr(0, input.name.find_first_of(".["))))
            return;
        const eval::Value value = valueOf(input);
        const auto isZero = [](const eval::Leaf& leaf) { return !leaf.number.truth(); };
        // An attribute would give an example another value than zero.
        if (!std::ranges::all_of(leavesOf(value), isZero) || !startOf(input).empty())
            items_.push_back(input.name + " = " + toSlang(value));
    }

    const Scene& scene_;
    const PreviewQuery& query_;
    double x_;
    double y_;
    interp::Bindings bindings_;
    bool lacksCoordinate_ = true;
    std::set<std::string> parameters_;
    /// Those of `where`.
    std::vector<std::string> items_;
};

}  // namespace

TextEdit exampleOfPixel(const Document& document, const PreviewQuery& query, uint32_t x, uint32_t y) {
    if (x >= query.frame.width || y >= query.frame.height) throw Refusal("that pixel is outside the picture");
    Diagnostics diagnostics;
    const std::optional<Scene> scene =
        Scene::compile(document.analysis.workspace(), query.subject(diagnostics), {}, diagnostics);
    refuseOnError(document, diagnostics);
    if (!scene || !scene->isPainted())
        throw Refusal("a pixel makes an example only of a fragment shader, or of a function of a coordinate");
    const FileRange name = document.sources().resolve(scene->range);
    Decl* function = name.file == document.file ? functionAround(document, name.begin) : nullptr;
    if (function == nullptr || !isEditable(function))
        throw Refusal(fmt::format("'{}' is in another file; open the preview there", scene->name));
    const std::string text = PixelCall(*scene, query, x, y).write(function, inputsOfExamples(document));
    const Diagnostics found = eval::Expression::ofText(function->parent, text)->diagnostics();
    if (found.hasErrors())
        throw Refusal(fmt::format("'{}' cannot be written as an example: {}", text, found.items().front().message));
    return exampleAbove(function, text);
}

}  // namespace slanglens::server
