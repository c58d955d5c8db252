#include "server/run/directives.h"

namespace slanglens::server {

std::optional<Directive> directiveNamed(std::string_view name) {
    using enum Directive;
    constexpr std::string_view prefix = "playground_";
    constexpr auto names = std::to_array<std::pair<std::string_view, Directive>>({{"ZEROS", Zeros},
                                                                                  {"RAND", Random},
                                                                                  {"BLACK", Black},
                                                                                  {"BLACK_3D", Black3D},
                                                                                  {"BLACK_SCREEN", BlackScreen},
                                                                                  {"URL", Url},
                                                                                  {"TIME", Time},
                                                                                  {"FRAME_ID", FrameNumber},
                                                                                  {"MOUSE_POSITION", Mouse},
                                                                                  {"KEY", Key},
                                                                                  {"SLIDER", Slider},
                                                                                  {"COLOR_PICK", Colour},
                                                                                  {"CALL", Call},
                                                                                  {"CALL_SIZE_OF", CallSizeOf},
                                                                                  {"CALL_INDIRECT", CallIndirect},
                                                                                  {"CALL_ONCE", Once}});
    if (!name.starts_with(prefix)) return std::nullopt;
    name = name.substr(0, name.rfind("Attribute")).substr(prefix.size());
    for (const auto& [spelling, directive] : names) {
        if (spelling == name) return directive;
    }
    return std::nullopt;
}

std::optional<DirectiveArguments> findDirective(const ir::Annotations* annotations, Directive directive) {
    if (annotations == nullptr) return std::nullopt;
    for (const ir::Annotation& each : *annotations) {
        if (each.kind == AttributeKind::Custom && directiveNamed(each.arguments[0].text.text()) == directive)
            return DirectiveArguments{std::span(each.arguments).subspan(1)};
    }
    return std::nullopt;
}

}  // namespace slanglens::server
