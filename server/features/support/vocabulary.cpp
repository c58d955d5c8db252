#include "server/features/support/vocabulary.h"

#include <algorithm>

#include "base/letters.h"
#include "base/semantic_name.h"
#include "base/target.h"
#include "sema/flow/capability_tables.h"
#include "server/features/support/declarations.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using syntax::Word;

constexpr Glossed keywords[] = {
    {"no_diff",
     "Stops derivatives here. On a parameter, a field or a result it takes none; before a call, the call counts as a "
     "constant."},
    {"fwd_diff",
     "`fwd_diff(f)` is the forward derivative of `f`, which takes and returns pairs of a value and its derivative."},
    {"bwd_diff",
     "`bwd_diff(f)` is the backward derivative of `f`, which takes the gradient of the result and writes those of the "
     "inputs."},
    {"groupshared", "One copy is shared by all the threads of a group."},
    {"uniform", "The host supplies the value, which is the same for all threads."},
    {"out", "The function writes the argument, and cannot read what it held."},
    {"inout", "The argument is copied in, and copied back when the function returns."},
    {"extern", "Another module, or the host, supplies the definition when the program is linked."},
    {"export", "Supplies the definition of an `extern` declaration in another module."},
    {"__exported", "Whoever imports this module also sees the imported one."},
    {"__include", "Makes another file, which starts with `implementing`, a part of this module."},
    {"implementing", "This file is a part of the named module, whose primary file has an `__include` for it."},
    {"internal", "Visible in all the files of this module, and nowhere else."},
    {"extension", "Adds members and conformances to a type that is declared elsewhere."},
    {"associatedtype", "A type that each conforming type chooses."},
    {"property", "A member that is read and written through its `get` and `set` accessors."},
    {"__init", "A constructor."},
    {"__subscript", "What `value[index]` calls."},
    {"cbuffer", "Uniforms that share one constant buffer, and are in scope by their own names."},
    {"let", "A variable that cannot be assigned to. Among generic parameters, a value and not a type."},
    {"each", "One element of a pack. Among generic parameters, it declares a pack."},
    {"expand", "Repeats the pattern once for each element of the packs that `each` names in it."},
    {"defer", "Runs the statement when the enclosing scope ends."},
    {"discard", "Drops the fragment."},
    {"sizeof", "The size in bytes of a type, in the natural layout."},
    {"alignof", "The alignment in bytes of a type, in the natural layout."},
    {"countof", "The number of elements in a pack or a tuple."},
    {"row_major", "The matrix is stored row by row."},
    {"column_major", "The matrix is stored column by column."},
    {"nointerpolation", "Every fragment gets the value of the primitive's provoking vertex."},
    {"noperspective", "Interpolated linearly in screen space."},
    {"centroid", "Interpolated at a point that the primitive covers."},
    {"precise", "Arithmetic that leads to this value is not reordered or fused."},
    {"globallycoherent", "Barriers make writes to it visible across thread groups."},
    {"__target_switch", "Keeps the case that fits the target, when the code is compiled."},
    {"spirv_asm", "SPIR-V instructions, in which `$x` is a value and `$$T` a type."},
};

constexpr Glossed semantics[] = {
    {"SV_DispatchThreadID", "The thread's position in the whole dispatch."},
    {"SV_GroupID", "The position of the thread's group in the dispatch."},
    {"SV_GroupThreadID", "The thread's position in its group."},
    {"SV_GroupIndex", "The thread's position in its group, as one number."},
    {"SV_Position", "The clip-space position of a vertex, or the pixel position of a fragment."},
    {"SV_Target", "The colour for a render target. A number after it chooses which."},
    {"SV_VertexID", "The vertex's index, counted from the draw's first vertex."},
    {"SV_InstanceID", "The instance's index, counted from the draw's first instance."},
    {"SV_PrimitiveID", "The primitive's index in the draw."},
    {"SV_IsFrontFace", "Whether the primitive faces the viewer."},
    {"SV_Depth", "The depth that the fragment writes."},
    {"SV_DepthGreaterEqual", "The depth that the fragment writes, which is never less than its own."},
    {"SV_DepthLessEqual", "The depth that the fragment writes, which is never more than its own."},
    {"SV_Barycentrics", "The fragment's weights for the vertices of its triangle."},
    {"SV_ClipDistance", "Distances to planes; what lies at a negative one is clipped."},
    {"SV_CullDistance", "Distances to planes; a primitive that lies wholly at negative ones is dropped."},
    {"SV_CullPrimitive", "Whether a mesh shader's primitive is dropped."},
    {"SV_Coverage", "A bit for each sample that the fragment covers."},
    {"SV_InnerCoverage", "Whether the primitive covers the whole pixel."},
    {"SV_SampleIndex", "The sample that is being shaded."},
    {"SV_StencilRef", "The stencil reference that the fragment sets."},
    {"SV_RenderTargetArrayIndex", "The layer that the primitive is drawn to."},
    {"SV_ViewportArrayIndex", "The viewport that the primitive is drawn to."},
    {"SV_ViewID", "The view that is being drawn."},
    {"SV_PointSize", "The size of a point, in pixels."},
    {"SV_PointCoord", "The fragment's position in its point."},
    {"SV_ShadingRate", "How many pixels one fragment covers, as flags."},
    {"SV_FragSize", "The fragment's size, in pixels."},
    {"SV_FragInvocationCount", "The most invocations that the fragment can have."},
    {"SV_StartVertexLocation", "The draw's first vertex."},
    {"SV_StartInstanceLocation", "The draw's first instance."},
    {"SV_VulkanVertexID", "The vertex's index, with the draw's first vertex added."},
    {"SV_VulkanInstanceID", "The instance's index, with the draw's first instance added."},
    {"SV_VulkanSamplePosition", "The sample's position in its pixel."},
    {"SV_DrawIndex", "The draw's index in a command that has several."},
    {"SV_DeviceIndex", "The device's index in its group."},
    {"SV_GroupCount", "The number of groups in the dispatch."},
    {"SV_WaveLaneIndex", "The thread's position in its wave."},
    {"SV_WaveLaneCount", "The number of threads in a wave."},
    {"SV_WaveIndex", "The wave's index in its group."},
    {"SV_GSInstanceID", "Which run of the geometry shader this is, for its primitive."},
    {"SV_OutputControlPointID", "The control point that the hull shader is making."},
    {"SV_DomainLocation", "The vertex's position in its patch."},
    {"SV_TessFactor", "How finely each edge of the patch is divided."},
    {"SV_InsideTessFactor", "How finely the inside of the patch is divided."},
};

}  // namespace

std::string_view meaningOfKeyword(std::string_view word) {
    for (const Glossed& keyword : keywords) {
        if (keyword.word == word) return keyword.meaning;
    }
    return {};
}

std::span<const Glossed> systemValues() { return semantics; }

std::string meaningOfSemantic(std::string_view name) {
    if (name == "register") return "The Direct3D register and space that the parameter is bound to.";
    if (name == "packoffset") return "The field's place in its constant buffer, in registers of 16 bytes.";
    for (const auto& [word, meaning] : semantics) {
        if (equalsIgnoringCase(word, withoutIndex(name))) return std::string(meaning);
    }
    return "A semantic, which ties the value to one of the same name in the next or the previous stage.";
}

std::string meaningOfCapability(std::string_view name) {
    if (sema::flow::capabilityNamed(name) == nullptr) return {};
    if (parseStage(name)) return "The capability of running in this stage.";
    if (parseTarget(name)) return "The capability of being compiled for this target.";
    if (name.starts_with("sm_")) return "The capabilities of this shader model, or their like on other targets.";
    return "A capability, which only some targets, versions or stages have.";
}

bool isAtSemantic(const Document& document, const Cursor& cursor) {
    if (cursor.before().kind != TokenKind::Colon || isInBody(document, cursor.word.begin)) return false;
    if (declarationAround(document, cursor.before().range.begin)->kind == DeclKind::Extension) return false;
    // It follows `Type name` or a parameter list, where a base or a type follows a keyword and a name, or a name alone.
    const Token& type = cursor.before(3);
    const bool followsName =
        cursor.before(2).kind == TokenKind::Identifier &&
        (type.kind == TokenKind::Greater || (type.kind == TokenKind::Identifier && type.word == Word::Plain));
    return followsName || cursor.before(2).kind == TokenKind::RightParen ||
           cursor.before(2).kind == TokenKind::RightBracket;
}

bool isAtCapability(const Cursor& cursor) {
    const bool isCase = cursor.before().word == Word::Case;
    const std::optional<OpenBracket> open = cursor.enclosing(isCase ? TokenKind::LeftBrace : TokenKind::LeftParen);
    if (cursor.before().word == Word::RequireCapabilityDecl) return true;
    if (!open) return false;
    const Word word = cursor.before(open->distance + 1).word;
    if (isCase) return word == Word::TargetSwitch || word == Word::StageSwitch;
    const bool isFirstArgument =
        open->commas == 0 && (word == Word::TargetIntrinsic || word == Word::SpecializedForTarget);
    return isFirstArgument || word == Word::RequireCapability ||
           cursor.attributeNameAt(open->distance + 1) == "require";
}

}  // namespace slanglens::server
