// The attributes. A parameter with no type takes a name, which is not checked as an expression.

/// The kinds of declaration that a user-defined attribute can be put on.
enum _AttributeTargets { Struct = 1, Var = 2, Function = 4, Param = 8 }

// Differentiation.

/// Lets `fwd_diff` and `bwd_diff` differentiate the function.
attribute_syntax [Differentiable(order : int = 0)];
/// Lets `fwd_diff` and `bwd_diff` differentiate the function.
attribute_syntax [BackwardDifferentiable(order : int = 0)];
/// Lets `fwd_diff`, but not `bwd_diff`, differentiate the function.
attribute_syntax [ForwardDifferentiable];
/// Lets the requirement be met by a function that is differentiable or by one that is not.
attribute_syntax [MaybeDifferentiable];
/// Lets differentiable code call the function, whose derivative counts as zero.
attribute_syntax [TreatAsDifferentiable];
/// Gives the function a forward derivative of zero.
attribute_syntax [HasTrivialForwardDerivative];
/// Names the written forward derivative of this function.
attribute_syntax [ForwardDerivative(function)];
/// Names the written backward derivative of this function.
attribute_syntax [BackwardDerivative(function)];
/// Makes this function the forward derivative of another.
attribute_syntax [ForwardDerivativeOf(function)];
/// Makes this function the backward derivative of another.
attribute_syntax [BackwardDerivativeOf(function)];
/// Names the function that is differentiated in place of this one.
attribute_syntax [PrimalSubstitute(function)];
/// Makes this function the one that is differentiated in place of another.
attribute_syntax [PrimalSubstituteOf(function)];
/// Names the field of `Differential` that holds this field's derivative.
attribute_syntax [DerivativeMember(memberName)];
/// Passes `this` to the method's derivatives without a derivative of its own.
attribute_syntax [NoDiffThis];
/// Makes the backward sweep use the function's stored result.
attribute_syntax [PreferCheckpoint];
/// Makes the backward sweep call the function again.
attribute_syntax [PreferRecompute(behavior : SideEffectBehavior = SideEffectBehavior.Warn)];
/// The most times that the loop runs, which sizes what the backward sweep stores.
attribute_syntax [MaxIters(count : int)];

// Control flow.

/// Unrolls the loop when compiling; it is an error if that cannot be done.
attribute_syntax [ForceUnroll(count : int = 0)];
/// Asks the target to unroll the loop.
attribute_syntax [unroll(count : int = 0)];
/// Asks the target not to unroll the loop.
attribute_syntax [loop];
/// Asks the target to spend less time optimizing the loop.
attribute_syntax [fastopt];
/// Lets the loop's condition depend on a writable resource.
attribute_syntax [allow_uav_condition];
/// Asks the target to evaluate only the side that is taken.
attribute_syntax [branch];
/// Asks the target to evaluate both sides and choose between the results.
attribute_syntax [flatten];
/// Asks the target for a real `switch`.
attribute_syntax [forcecase];
/// Asks the target to make each case a subroutine.
attribute_syntax [call];

// Functions.

/// Lets the method change `this`.
attribute_syntax [mutating];
/// Says that the setter does not change `this`.
attribute_syntax [nonmutating];
/// Passes `this` by read-only reference.
attribute_syntax [constref];
/// Passes `this` by reference.
attribute_syntax [__ref];
/// Inlines the function into its callers.
attribute_syntax [ForceInline];
/// Inlines the function into its callers before anything else is done.
attribute_syntax [__unsafeForceInlineEarly];
/// Asks the target not to inline the function.
attribute_syntax [noinline];
/// Asks the target not to inline the function.
attribute_syntax [__NoInline];
/// Keeps a function with reference parameters from being inlined for them.
attribute_syntax [noRefInline];
/// Reports a call whose result is not used.
attribute_syntax [NoDiscard];
/// Says that the result may differ between threads.
attribute_syntax [NonUniformReturn];
/// Breaks a tie between overloads: the higher rank wins.
attribute_syntax [OverloadRank(rank : int)];
/// Says that the function neither reads nor writes memory.
attribute_syntax [__readNone];
/// Says that the function has no side effect.
attribute_syntax [__NoSideEffect];
/// Names the targets, stages and features that the declaration needs.
attribute_syntax [require(capabilities)];
/// Puts the text at the top of the target's source when the type is used.
attribute_syntax [RequirePrelude(target, prelude : String)];
/// Says that the HLSL needs NVAPI.
attribute_syntax [__requiresNVAPI];
/// Marks a function that the compiler treats specially.
attribute_syntax [KnownBuiltin(name)];
/// Warns wherever the declaration is used.
attribute_syntax [deprecated(message : String)];
/// Makes a use of the declaration an error from a language version on.
attribute_syntax [RemovedSince(languageVersion : int, message : String)];
/// Switches a warning off inside the declaration.
attribute_syntax [allow(diagnostic : String)];

// Types and modules.

/// The bytes that a value of the interface has for its concrete type.
attribute_syntax [anyValueSize(size : int)];
/// Requires the interface's uses to be resolved when compiling.
attribute_syntax [Specialize];
/// Keeps other modules from inheriting from the type.
attribute_syntax [sealed];
/// Lets other modules inherit from the type.
attribute_syntax [open];
/// Marks a declaration of the built-in library.
attribute_syntax [builtin];
/// Makes the interface a COM interface, on the CPU.
attribute_syntax [COM(guid : String)];
/// Numbers the enum's cases 1, 2, 4 and so on.
attribute_syntax [Flags];
/// Puts the enum's cases in the enclosing scope too.
attribute_syntax [UnscopedEnum];
/// Keeps values of the type from being copied.
attribute_syntax [__NonCopyableType];
/// Makes the struct `NameAttribute` an attribute `[Name]` for this kind of declaration.
attribute_syntax [__AttributeUsage(target : int)];
/// Marks a module whose interface may change.
attribute_syntax [ExperimentalModule];
/// Marks a struct as a ray's payload, whose fields say which stages read and write them.
attribute_syntax [raypayload];

// Entry points.

/// Makes the function an entry point for a stage, such as `"compute"`.
attribute_syntax [shader(stage : String)];
/// Makes the function an entry point for a stage, such as `"compute"`.
attribute_syntax [Shader(stage : String)];
/// The size of a thread group.
attribute_syntax [numthreads(x : int = 1, y : int = 1, z : int = 1)];
/// The size of a thread group.
attribute_syntax [NumThreads(x : int = 1, y : int = 1, z : int = 1)];
/// The number of lanes that a wave must have.
attribute_syntax [WaveSize(numLanes : int)];
/// Lets a compute shader take screen derivatives over 2 by 2 threads.
attribute_syntax [DerivativeGroupQuad];
/// Lets a compute shader take screen derivatives over runs of four threads.
attribute_syntax [DerivativeGroupLinear];
/// Makes threads that diverged run together again as early as they can.
attribute_syntax [MaximallyReconverges];
/// Makes derivatives well defined when a whole quad is active.
attribute_syntax [QuadDerivatives];
/// Starts the fragment shader in whole quads.
attribute_syntax [RequireFullQuads];
/// Lets the shader index buffers larger than 4 GiB.
attribute_syntax [Shader64BitIndexing];
/// Runs the depth and stencil tests before the fragment shader.
attribute_syntax [earlydepthstencil];
/// The most vertices that a geometry shader emits.
attribute_syntax [maxvertexcount(count : int)];
/// How many times the geometry shader runs for each primitive.
attribute_syntax [instance(count : int)];
/// The patch that is tessellated: `"tri"`, `"quad"` or `"isoline"`.
attribute_syntax [domain(patchType : String)];
/// How the tessellator divides an edge.
attribute_syntax [partitioning(mode : String)];
/// The primitives that a hull or mesh shader makes.
attribute_syntax [outputtopology(topology : String)];
/// The number of control points that a hull shader makes.
attribute_syntax [outputcontrolpoints(count : int)];
/// Names the function that computes a patch's tessellation factors.
attribute_syntax [patchconstantfunc(name : String)];
/// The greatest tessellation factor that the hull shader gives.
attribute_syntax [maxtessfactor(factor : float)];
/// The Direct3D root signature of the entry point.
attribute_syntax [RootSignature(signature : String)];

// Bindings and layout. `vk_name` is also written `vk::name`.

/// The parameter's Vulkan binding and descriptor set.
attribute_syntax [vk_binding(binding : int, set : int = 0)];
/// The parameter's GLSL binding and descriptor set.
attribute_syntax [gl_binding(binding : int, set : int = 0)];
/// The location of a stage's input or output.
attribute_syntax [vk_location(location : int)];
/// The index of a fragment output, for dual-source blending.
attribute_syntax [vk_index(index : int)];
/// The field's offset in bytes.
attribute_syntax [vk_offset(index : int)];
/// The input attachment that a subpass input reads.
attribute_syntax [vk_input_attachment_index(index : int)];
/// Passes the parameter as push constants.
attribute_syntax [vk_push_constant];
/// Passes the parameter as push constants.
attribute_syntax [push_constant];
/// Reads the buffer from the shader binding table's record.
attribute_syntax [vk_shader_record];
/// Reads the buffer from the shader binding table's record.
attribute_syntax [shader_record];
/// Makes the constant a specialization constant with this ID.
attribute_syntax [vk_constant_id(location : int)];
/// Makes the constant a specialization constant.
attribute_syntax [vk_specialization_constant];
/// Makes the constant a specialization constant.
attribute_syntax [SpecializationConstant];
/// The format of the texture's texels, such as `"rgba8"`.
attribute_syntax [vk_image_format(format : String)];
/// The format of the texture's texels, such as `"rgba8"`.
attribute_syntax [format(format : String)];
/// Makes a call of the function this SPIR-V instruction.
attribute_syntax [vk_spirv_instruction(op : int, set : String = "")];
/// Says that the function needs SPIR-V 1.3.
attribute_syntax [spv_target_env_1_3];
/// Keeps an array of resources as one binding.
attribute_syntax [disable_array_flattening];
/// Keeps the variable in the storage of an outgoing ray's payload.
attribute_syntax [__vulkanRayPayload(location : int = -1)];
/// Keeps the variable in the storage of a callable shader's data.
attribute_syntax [__vulkanCallablePayload(location : int = -1)];
/// Keeps the variable in the storage of a hit's attributes.
attribute_syntax [__vulkanHitAttributes];
/// Keeps the variable in the storage of a hit object's attributes.
attribute_syntax [__vulkanHitObjectAttributes(location : int = -1)];

// CPU, CUDA and PyTorch.

/// Loads the function from a shared library.
attribute_syntax [DllImport(modulePath : String, functionName : String = "")];
/// Exports the function from a shared library.
attribute_syntax [DllExport];
/// Makes the function a CUDA `__global__` kernel.
attribute_syntax [CudaKernel];
/// Makes the function a CUDA `__global__` kernel.
attribute_syntax [CUDAKernel];
/// Makes the function CUDA `__host__` code.
attribute_syntax [CudaHost];
/// Makes the function CUDA `__host__` code.
attribute_syntax [CUDAHost];
/// Exports the function as CUDA `__device__` code.
attribute_syntax [CudaDeviceExport];
/// Exports the function as CUDA `__device__` code.
attribute_syntax [CUDADeviceExport];
/// Generates Python bindings for the CUDA kernel.
attribute_syntax [AutoPyBindCUDA];
/// Makes the function callable from PyTorch.
attribute_syntax [TorchEntryPoint];
/// Exports the type to Python under this name.
attribute_syntax [PyExport(name : String)];

// What the library says to the compiler.

/// Makes a call this IR operation, with `this` and the arguments as its operands.
attribute_syntax [__op(operation, immediate : int = 0)];
/// Leaves the function's code to lowering.
attribute_syntax [__lowered(name)];
/// Makes the struct this opaque IR type.
attribute_syntax [__type(name)];
/// The number that the struct stands for as an opaque type's argument.
attribute_syntax [__value(value : int)];
/// Keeps code outside the library from assigning to the field.
attribute_syntax [__readOnly];
/// Lets the constructor convert implicitly, at this cost.
attribute_syntax [__implicit_conversion(cost : int = 500)];
