// What is particular to the fragment, geometry, tessellation and mesh stages.
#include "bounds.slangh"

/// Whether this fragment runs only so that its quad has derivatives.
bool IsHelperLane() {
    __target_switch {
    case hlsl: __intrinsic_asm "IsHelperLane()";
    case glsl: __intrinsic_asm "(gl_HelperInvocation)";
    case metal: __intrinsic_asm "simd_is_helper_thread()";
    case spirv: return spirv_asm {
        OpExtension "SPV_EXT_demote_to_helper_invocation";
        OpCapability DemoteToHelperInvocation;
        result:$$bool = OpIsHelperInvocationEXT
    };
    case interp: __intrinsic_asm "isHelperLane";
    }
}
/// The number of samples in a pixel of the render target.
uint GetRenderTargetSampleCount() {
    __target_switch {
    case hlsl: __intrinsic_asm "GetRenderTargetSampleCount()";
    case metal: __intrinsic_asm "get_num_samples()";
    }
}
/// Where a sample lies in a pixel of the render target.
float2 GetRenderTargetSamplePosition(int Index) {
    __target_switch {
    case hlsl: __intrinsic_asm "GetRenderTargetSamplePosition";
    case metal: __intrinsic_asm "get_sample_position";
    }
}

#define INTERLOCK(name, Op, glslCall, Instruction) \
    [__op(Op)] void name() { \
        __target_switch { \
        case glsl: __requireTargetExtension("GL_ARB_fragment_shader_interlock"); __intrinsic_asm glslCall; \
        case spirv: spirv_asm { \
            OpCapability FragmentShaderPixelInterlockEXT; \
            OpExtension "SPV_EXT_fragment_shader_interlock"; \
            OpExecutionMode __entryPoint PixelInterlockOrderedEXT; \
            Instruction \
        }; \
        case hlsl: return; \
        } \
    }
/// Starts a section that the fragments of one pixel run one at a time.
INTERLOCK(beginInvocationInterlock, BeginInterlock, "beginInvocationInterlockARB()", OpBeginInvocationInterlockEXT)
/// Ends the section that `beginInvocationInterlock` started.
INTERLOCK(endInvocationInterlock, EndInterlock, "endInvocationInterlockARB()", OpEndInvocationInterlockEXT)

#define STREAM(Name) \
    [__type(Name)] struct Name<T> { \
        [__op(StreamAppend)] void Append(T value); \
        [__op(StreamRestart)] void RestartStrip(); \
    }
/// The points that a geometry shader emits, by `Append`.
STREAM(PointStream)
/// The line strips that a geometry shader emits: `Append` adds a vertex, and `RestartStrip` ends a strip.
STREAM(LineStream)
/// The triangle strips that a geometry shader emits: `Append` adds a vertex, and `RestartStrip` ends a strip.
STREAM(TriangleStream)

#define PATCH(Name) \
    [__type(Name)] struct Name<T, let N : int> { \
        __subscript(uint index) -> T { [__op(BufferElement)] get; } \
    }
/// The `N` control points that a hull shader receives.
PATCH(InputPatch)
/// The `N` control points that a hull shader made.
PATCH(OutputPatch)

#define TESSELLATION(name, code, ...) void name(__VA_ARGS__) { __target_switch { case hlsl: __intrinsic_asm code; } }
#define FACTORS(name, Edges, Scale, Inside) \
    TESSELLATION(name, #name, Edges RawEdgeFactors, Scale InsideScale, out Edges RoundedEdgeTessFactors, \
                 out Inside RoundedInsideTessFactors, out Inside UnroundedInsideTessFactors)
#define REDUCED_FACTORS(name, Edges, Scale, Inside) \
    FACTORS(name##Avg, Edges, Scale, Inside) FACTORS(name##Max, Edges, Scale, Inside) \
        FACTORS(name##Min, Edges, Scale, Inside)

/// Rounds a quad's tessellation factors, and derives the inside ones from the edges, for each axis.
REDUCED_FACTORS(Process2DQuadTessFactors, float4, float2, float2)
/// Rounds a quad's tessellation factors, and derives the inside ones from the edges.
REDUCED_FACTORS(ProcessQuadTessFactors, float4, float, float2)
/// Rounds a triangle's tessellation factors, and derives the inside one from the edges.
REDUCED_FACTORS(ProcessTriTessFactors, float3, float, float)
/// Rounds an isoline's tessellation factors.
TESSELLATION(ProcessIsolineTessFactors, "ProcessIsolineTessFactors", float RawDetailFactor, float RawDensityFactor,
             out float RoundedDetailFactor, out float RoundedDensityFactor)

#define MESH_OUTPUT(Name, COUNT) \
    [__type(Name)] struct Name<T, let COUNT : uint> { __subscript(uint index) -> T { [__op(BufferElement)] ref; } }
/// The vertices that a mesh shader makes.
MESH_OUTPUT(OutputVertices, MAX_VERTS)
/// The vertex indices of each primitive that a mesh shader makes.
MESH_OUTPUT(OutputIndices, MAX_PRIMITIVES)
/// The attributes of each primitive that a mesh shader makes.
MESH_OUTPUT(OutputPrimitives, MAX_PRIMITIVES)

/// Says how many vertices and primitives this mesh shader's group makes.
[__op(SetMeshOutputCounts)] void SetMeshOutputCounts(uint vertexCount, uint primitiveCount) {
    __target_switch {
    case hlsl: __intrinsic_asm "SetMeshOutputCounts";
    case glsl: __intrinsic_asm "SetMeshOutputsEXT";
    case metal: __intrinsic_asm "$2.set_primitive_count($1)";
    case spirv: spirv_asm { OpSetMeshOutputsEXT $vertexCount $primitiveCount };
    }
}

/// Ends an amplification shader, and starts groups of the mesh shader that all receive the payload.
[__op(DispatchMesh)]
void DispatchMesh<P>(uint threadGroupCountX, uint threadGroupCountY, uint threadGroupCountZ, __constref P meshPayload) {
    __target_switch {
    case hlsl: __intrinsic_asm "DispatchMesh";
    case glsl: __intrinsic_asm "EmitMeshTasksEXT($0, $1, $2)";
    case metal: __intrinsic_asm "$4.set_threadgroups_per_grid(uint3($0, $1, $2))";
    case spirv: spirv_asm { OpEmitMeshTasksEXT $threadGroupCountX $threadGroupCountY $threadGroupCountZ &meshPayload };
    }
}
