#include "base/system_value.h"

#include "base/letters.h"

#include "base/semantic_name.h"

namespace slanglens {
namespace {

constexpr unsigned bit(Stage stage) { return 1U << static_cast<unsigned>(stage); }
constexpr unsigned none = 0;
constexpr unsigned all = ~0U;
constexpr unsigned vertex = bit(Stage::Vertex);
constexpr unsigned fragment = bit(Stage::Fragment);
constexpr unsigned geometry = bit(Stage::Geometry);
constexpr unsigned hull = bit(Stage::Hull);
constexpr unsigned domain = bit(Stage::Domain);
constexpr unsigned mesh = bit(Stage::Mesh);
constexpr unsigned amplification = bit(Stage::Amplification);
constexpr unsigned compute = bit(Stage::Compute);
constexpr unsigned grouped = compute | mesh | amplification | bit(Stage::Dispatch) | bit(Stage::Node);
constexpr unsigned beforeFragment = vertex | hull | domain | geometry | mesh;
constexpr unsigned withoutRays = beforeFragment | fragment | grouped;

constexpr std::string_view prefix = "SV_";

constexpr SystemValueInfo rows[] = {
    {SystemValue::None, "", ScalarKind::Float, 0, 0, SystemValueInfo::Element::Any, 0, 0, none, none, ""},
#define SYSTEM_VALUE(name, scalar, components, length, element, ...)                                            \
    {SystemValue::name, "SV_" #name, ScalarKind::scalar, components, length, SystemValueInfo::Element::element, \
     __VA_ARGS__},
#include "base/system_values.def"
#undef SYSTEM_VALUE
};

}  // namespace

std::span<const SystemValueInfo> systemValues() { return std::span(rows).subspan(1); }

const SystemValueInfo& infoOf(SystemValue value) { return rows[static_cast<size_t>(value)]; }

bool hasSystemPrefix(std::string_view semantic) {
    return equalsIgnoringCase(semantic.substr(0, prefix.size()), prefix);
}

SystemValue findSystemSemantic(std::string_view semantic) {
    const std::string_view name = withoutIndex(semantic);
    for (const SystemValueInfo& row : systemValues()) {
        if (equalsIgnoringCase(row.name, name)) return row.value;
    }
    return SystemValue::None;
}

SystemValue findSystemValue(std::string_view semantic) {
    const SystemValue value = findSystemSemantic(semantic);
    return infoOf(value).components != 0 ? value : SystemValue::None;
}

}  // namespace slanglens
