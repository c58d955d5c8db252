// Writes a call of a function from its signature.
#include <algorithm>
#include <array>

#include "eval/expression.h"
#include "pipeline/selection.h"
#include "sema/check.h"
#include "sema/conformance.h"
#include "sema/types.h"
#include "server/features/examples.h"
#include "server/features/support/declarations.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using sema::BuiltinType;
using sema::Type;

constexpr int64_t mostElements = 16;
constexpr int mostDepth = 6;
/// Inside most domains, and unlike each other, so that swapped arguments show.
constexpr std::array floats{"0.5", "0.25", "0.75", "0.4", "0.6", "0.3", "0.8"};

class Sampler {
public:
    explicit Sampler(std::span<sema::Module* const> modules) : modules_(modules) {}

    std::string call(const sema::Term* instance) {
        const sema::Signature signature = sema::signatureOf(instance);
        std::string name = sema::toString(instance);
        if (instance->decl->kind == DeclKind::Constructor) {
            name = sema::toString(signature.result);
        } else if (signature.self) {
            const size_t own = name.rfind("." + instance->decl->name.str());
            name = argument(*signature.self, "self") + name.substr(own != std::string::npos ? own : name.size());
        } else if (instance->decl->parent->kind == DeclKind::Namespace) {
            // The example is in that namespace.
            name.erase(0, name.rfind(instance->decl->name.text(), name.find('<')));
        }
        if (instance->decl->kind != DeclKind::Property) {
            const bool isIndex = instance->decl->kind == DeclKind::Subscript;
            if (isIndex) name.erase(name.rfind('.'));
            name += (isIndex ? "[" : "(") + arguments(signature, 0) + (isIndex ? "]" : ")");
        }
        return name + (items_.empty() ? "" : " where " + joined(items_, ", "));
    }

private:
    std::string arguments(const sema::Signature& signature, int depth) {
        std::vector<std::string> all;
        for (const sema::SignatureParameter& parameter : signature.parameters) {
            const syntax::Decl* written = parameter.decl != nullptr ? parameter.decl->syntax : nullptr;
            if (written != nullptr && written->initializer != nullptr) break;
            const Type type = sema::withoutNoDiff(parameter.type);
            if (type->kind != sema::TermKind::Pack) {
                all.push_back(depth == 0 ? argument(parameter, parameter.name.str())
                                         : value(type, parameter.name.str(), depth));
                continue;
            }
            for (const Type element : type->arguments) all.push_back(value(element, "", depth));
        }
        return joined(all, ", ");
    }

    std::string argument(const sema::SignatureParameter& parameter, const std::string& name) {
        if (parameter.direction == sema::Direction::Out) return freeName(name);
        std::string text = value(parameter.type, name, 0);
        const bool isWritten =
            parameter.direction == sema::Direction::InOut || parameter.direction == sema::Direction::Ref;
        return isWritten && std::ranges::count(names_, text) == 0 ? variable(name, text) : text;
    }

    /// One that no global has.
    std::string freeName(const std::string& wanted) {
        const auto isTaken = [&](const std::string& name) {
            const sema::LookupResult found = sema::lookupGlobal(modules_.front()->root, Name(name));
            return std::ranges::count(names_, name) > 0 ||
                   std::ranges::any_of(found, [](const sema::Found& each) { return !isCallable(each.decl); });
        };
        std::string name = wanted;
        for (int number = 2; isTaken(name); ++number) name = wanted + std::to_string(number);
        return names_.emplace_back(name);
    }

    std::string variable(const std::string& wanted, const std::string& text) {
        std::string name = freeName(wanted);
        items_.push_back(name + " = " + text);
        return name;
    }

    std::string several(Type element, int64_t count, const std::string& name, int depth) {
        std::vector<std::string> all;
        while (std::ssize(all) < count) all.push_back(value(element, name, depth + 1));
        return joined(all, ", ");
    }

    std::string number(ScalarKind kind) {
        if (kind == ScalarKind::Bool) return "true";
        const std::string digits = isFloat(kind) ? floats.at(next_++ % floats.size()) : "1";
        const bool isPlain = kind == ScalarKind::Float || kind == ScalarKind::Int32;
        return isPlain ? digits : kind == ScalarKind::UInt32 ? "1u" : fmt::format("{}({})", scalarName(kind), digits);
    }

    Type conformerOf(Type interface) const {
        Type found = nullptr;
        for (const sema::Module* module : modules_) {
            sema::forEachDecl(module->root, [&](Decl* decl) {
                if (found == nullptr && decl->kind == DeclKind::Struct && sema::genericParameters(decl).empty() &&
                    sema::findWitness(modules_.front()->root, sema::selfRef(decl), interface) != nullptr)
                    found = sema::selfRef(decl);
            });
        }
        return found;
    }

    /// By its first written constructor, or else by its fields.
    std::string structure(Type type, int depth) {
        std::vector<std::string> fields;
        for (Decl* member : sema::membersOf(type->decl)) {
            if (member->kind != DeclKind::Constructor || !sema::ownGenericParameters(member).empty()) continue;
            const sema::Signature signature = sema::signatureOf(sema::makeRef(member, type->arguments));
            return fmt::format("{}({})", sema::toString(type), arguments(signature, depth + 1));
        }
        if (const Type base = sema::baseStructOf(type)) addFields(base, fields, depth);
        addFields(type, fields, depth);
        return fmt::format("{}({})", sema::toString(type), joined(fields, ", "));
    }

    void addFields(Type type, std::vector<std::string>& fields, int depth) {
        for (Decl* field : sema::fieldsOf(type->decl))
            fields.push_back(value(sema::typeOf(sema::makeRef(field, type->arguments)), field->name.str(), depth + 1));
    }

    std::string value(Type type, const std::string& name, int depth) {
        type = sema::withoutNoDiff(type);
        if (const std::optional<ScalarKind> kind = sema::scalarKindOf(type)) return number(*kind);
        if (type->kind != sema::TermKind::Ref || depth > mostDepth || next_ > 1000) return "{}";
        const auto count = [&](size_t index) { return sema::integerValue((*type)[index]).value_or(0); };
        const std::string spelling = sema::toString(type);
        switch (sema::builtinOf(type)) {
        case BuiltinType::Vector: return spelling + "(" + several((*type)[0], count(1), name, depth) + ")";
        case BuiltinType::Matrix: return spelling + "(" + several((*type)[0], count(1) * count(2), name, depth) + ")";
        case BuiltinType::Array: return "{" + several((*type)[0], std::min(count(1), mostElements), name, depth) + "}";
        case BuiltinType::Optional:
        case BuiltinType::Atomic: return value((*type)[0], name, depth + 1);
        case BuiltinType::DifferentialPair: return "diffPair(" + value((*type)[0], name, depth + 1) + ")";
        case BuiltinType::Pointer: return variable(name, "{" + several((*type)[0], 4, name, depth) + "}");
        default: break;
        }
        switch (sema::knownOf(type)) {
        case KnownType::StructuredBuffer:
        case KnownType::RWStructuredBuffer:
        case KnownType::TensorView:
        case KnownType::DiffTensorView: return variable(name, "{" + several((*type)[0], 4, name, depth) + "}");
        case KnownType::ByteAddressBuffer:
        case KnownType::RWByteAddressBuffer: return variable(name, "{0.5, 0.25, 0.75, 0.4}");
        case KnownType::Texture: return variable(name, value((*type)[0], name, depth + 1));
        case KnownType::Sampler:
        case KnownType::ComparisonSampler: return freeName(name);
        default: break;
        }
        if (type->decl->kind == DeclKind::Interface) {
            const Type conformer = conformerOf(type);
            return conformer != nullptr ? value(conformer, name, depth + 1) : "{}";
        }
        if (type->decl->kind != DeclKind::Enum) return structure(type, depth);
        const sema::Decls cases = sema::membersOf(type->decl);
        return cases.empty() ? "{}" : fmt::format("{}.{}", spelling, cases.front()->name);
    }

    std::span<sema::Module* const> modules_;
    std::vector<std::string> names_;
    /// Those of `where`.
    std::vector<std::string> items_;
    size_t next_ = 0;
};

}  // namespace

std::string sampleCallOf(const Document& document, Decl* function) {
    std::vector<sema::Module*> modules = document.analysis.workspace().closureOf(document.module);
    std::ranges::reverse(modules);
    const sema::Term* instance = pipeline::findInstance(modules, function, {});
    if (instance == nullptr) return {};
    const std::string text = Sampler(modules).call(instance);
    return eval::Expression::ofText(function->parent, text)->diagnostics().hasErrors() ? "" : text;
}

}  // namespace slanglens::server
