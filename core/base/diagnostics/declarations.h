// Diagnostics about declarations: what they say outside function bodies.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind cyclicReference{"E40002", Severity::Error, "`{}` is defined in terms of itself"};
inline constexpr DiagnosticKind circularConstant{"E39999", Severity::Error, "the value of `{}` depends on itself"};
inline constexpr DiagnosticKind variableNeedsType{"E30620", Severity::Error, "`{}` needs a type or an initializer"};
inline constexpr DiagnosticKind parameterNeedsType{"E30621", Severity::Error, "the parameter `{}` needs a type"};
inline constexpr DiagnosticKind enumCaseNotConstant{
    "E39999", Severity::Error, "the value of `{}` must be an integer that is known at compile time"};
inline constexpr DiagnosticKind undefinedNamespace{"E30015", Severity::Error, "there is no namespace `{}`"};
inline constexpr DiagnosticKind expectedNamespace{"E30061", Severity::Error,
                                                  "`{}` is not a namespace, and `using` takes only those"};
inline constexpr DiagnosticKind redeclaration{"E30200", Severity::Error,
                                              "`{}` is already declared in this scope; rename one of the two"};
inline constexpr DiagnosticKind redefinition{"E30201", Severity::Error,
                                             "`{}` already has a body with these parameters"};
inline constexpr DiagnosticKind overloadDiffersByResult{
    "E30202", Severity::Error, "`{}` is already declared with these parameters and the result `{}`"};
inline constexpr DiagnosticKind shadowedGenericParameter{
    "E30515", Severity::Warning, "the generic parameter `{}` hides one of the same name further out"};
inline constexpr DiagnosticKind misplacedDeclaration{"E30102", Severity::Error, "{} cannot be declared in {}"};
inline constexpr DiagnosticKind misplacedField{
    "E31400", Severity::Error, "{} cannot have the stored field `{}`; use a property or a static member"};
inline constexpr DiagnosticKind requirementMustBeConstant{
    "E30303", Severity::Error, "`{}` must be `static const` or a property to be a requirement"};
inline constexpr DiagnosticKind requirementConstantType{
    "E30306", Severity::Error, "the constant requirement `{}` must be an integer, a `bool` or an enum"};
inline constexpr DiagnosticKind requirementWithInitializer{"E30623", Severity::Error,
                                                           "the requirement `{}` cannot have an initializer"};
inline constexpr DiagnosticKind requirementWithBody{
    "E30317", Severity::Error, "only methods and subscripts can have a default body in an interface"};
inline constexpr DiagnosticKind partialDefaultAccessors{"E30318", Severity::Error,
                                                        "give a default body to all of these accessors or to none"};
inline constexpr DiagnosticKind requirementOverrides{"E30312", Severity::Error,
                                                     "the requirement `{}` cannot be marked `override`"};
inline constexpr DiagnosticKind defaultConstructorInExtension{
    "E30851", Severity::Error, "a constructor with no parameters must be declared in the struct itself"};
inline constexpr DiagnosticKind externWithoutOriginal{
    "E31143", Severity::Error, "the extended type has no field `{}` for this `extern` declaration to describe"};
inline constexpr DiagnosticKind subscriptNeedsResult{
    "E30901", Severity::Error, "a subscript needs a result type: write `-> Type` after its parameters"};
inline constexpr DiagnosticKind accessorWithParameters{"E31112", Severity::Error, "only `set` takes a parameter"};
inline constexpr DiagnosticKind setterParameterCount{"E31108", Severity::Error,
                                                     "`set` takes at most one parameter, the new value"};
inline constexpr DiagnosticKind setterParameterType{"E31109", Severity::Error,
                                                    "the new value has type `{}`, but this member has type `{}`"};
inline constexpr DiagnosticKind voidDeclaration{"E30009", Severity::Error, "`{}` cannot have the type `void`"};
inline constexpr DiagnosticKind unsizedFieldNotLast{"E30070", Severity::Error,
                                                    "`{}` has no known size, so it must be the last field"};
inline constexpr DiagnosticKind unsizedParameter{"E30072", Severity::Error, "the parameter `{}` has no known size"};
inline constexpr DiagnosticKind opaqueGlobalVariable{
    "E30076", Severity::Error, "the variable `{}` cannot hold a resource; drop `static` to make it a shader parameter"};
inline constexpr DiagnosticKind arrayOfParameterBlocks{
    "E30028", Severity::Error, "an array cannot hold `{}`, which has no known size or contains a `ParameterBlock`"};
inline constexpr DiagnosticKind referenceField{"E30030", Severity::Error,
                                               "the field `{}` cannot have a reference type; store a pointer"};
inline constexpr DiagnosticKind optionalResource{"E30902", Severity::Error,
                                                 "`Optional` cannot hold `{}`, which is or contains a resource"};
inline constexpr DiagnosticKind recursiveType{"E41001", Severity::Error,
                                              "`{}` contains itself; hold a pointer to it instead"};
inline constexpr DiagnosticKind recursiveBufferElement{"E38205", Severity::Error,
                                                       "the buffer's element type `{}` leads back to itself"};
inline constexpr DiagnosticKind bitFieldTooWide{"E31300", Severity::Error,
                                                "a bit field of {} bits does not fit in `{}`"};
inline constexpr DiagnosticKind bitFieldType{"E31301", Severity::Error,
                                             "a bit field must be an integer, and `{}` is not"};
inline constexpr DiagnosticKind globalConstantNeedsStatic{
    "E31224", Severity::Error, "a shader parameter cannot have an initializer; declare `{}` as `static const`"};
inline constexpr DiagnosticKind constantNeedsInitializer{
    "E31225", Severity::Error, "the constant `{}` needs an initializer, or `extern` to get one by linking"};
inline constexpr DiagnosticKind globalConstantNotConstant{
    "E31226", Severity::Error, "the initializer of `{}` is not known at compile time; drop `const`"};
inline constexpr DiagnosticKind staticHostConstant{
    "E31219", Severity::Error, "the host sets a push or specialization constant, so it cannot be `static`"};
inline constexpr DiagnosticKind wrongRegisterClass{"E31222", Severity::Error,
                                                   "`{}` is bound to `{}` registers, not to `{}`"};
inline constexpr DiagnosticKind anonymousScopedEnum{"E32001", Severity::Error,
                                                    "an `enum class` needs a name, or its cases could not be used"};
inline constexpr DiagnosticKind enumTagType{"E32000", Severity::Error,
                                            "an enum is stored as an integer or a `bool`, and `{}` is neither"};
inline constexpr DiagnosticKind baseNotInterface{"E30810", Severity::Error,
                                                 "`{}` is not an interface, so {} cannot inherit from it"};
inline constexpr DiagnosticKind structInheritanceRemoved{"E30811", Severity::Error,
                                                         "`{}` cannot inherit from `{}`; hold it in a field"};
inline constexpr DiagnosticKind structInheritanceDeprecated{
    "E30816", Severity::Warning, "inheriting from a struct is not allowed from Slang 2026; hold it in a field"};
inline constexpr DiagnosticKind baseStructNotFirst{
    "E30820", Severity::Error, "a struct has at most one base struct, which comes before its interfaces"};
inline constexpr DiagnosticKind circularInheritance{"E39999", Severity::Error, "`{}` inherits from itself"};
inline constexpr DiagnosticKind extensionOfInterface{"E30852", Severity::Error,
                                                     "an interface cannot be extended; write `extension<T : {}> T`"};
inline constexpr DiagnosticKind cannotExtend{"E30850", Severity::Error, "`{}` cannot be extended"};
inline constexpr DiagnosticKind unusedExtensionParameter{
    "E30855", Severity::Error, "`{}` does not appear in the extended type `{}`, so it cannot be inferred"};
inline constexpr DiagnosticKind valueParameterNeedsType{"E30625", Severity::Error,
                                                        "the generic value `{}` needs a type, such as `int`"};
inline constexpr DiagnosticKind valueParameterType{
    "E30624", Severity::Error, "a generic value must be an integer, a `bool` or an enum, and `{}` is not"};
inline constexpr DiagnosticKind parameterAfterPack{"E30522", Severity::Error,
                                                   "`{}` must come before the packs in this list"};
inline constexpr DiagnosticKind defaultUsesLaterParameter{"E30122", Severity::Error,
                                                          "the default of `{}` uses `{}`, which is declared after it"};
inline constexpr DiagnosticKind badConstraintSubject{
    "E30402", Severity::Error,
    "`{}` cannot be constrained; name a parameter of this declaration or an associated type"};
inline constexpr DiagnosticKind badConstraintBound{"E30401", Severity::Error,
                                                   "`{}` is not an interface, so it cannot be a bound"};
inline constexpr DiagnosticKind badEqualityBound{"E30404", Severity::Error,
                                                 "`{}` is an interface; use `:` and not `==`"};
inline constexpr DiagnosticKind constraintOnThis{"E30427", Severity::Error,
                                                 "`This` cannot be constrained; give the interface a base instead"};
inline constexpr DiagnosticKind nonEmptyNeedsPack{"E30413", Severity::Error, "`nonempty` takes a pack parameter"};
inline constexpr DiagnosticKind nonEmptyOuterPack{
    "E30416", Severity::Error, "`nonempty` takes a pack of this declaration, and `{}` belongs to an outer one"};
inline constexpr DiagnosticKind nonEmptyOptional{"E30415", Severity::Error, "`nonempty` cannot be optional"};
inline constexpr DiagnosticKind countNeedsPack{"E30430", Severity::Error,
                                               "in a constraint, `countof` takes a pack parameter"};
inline constexpr DiagnosticKind countOuterPack{
    "E30431", Severity::Error,
    "in a constraint, `countof` takes a pack of this declaration, and `{}` belongs to an outer one"};
inline constexpr DiagnosticKind countOptional{"E30434", Severity::Error, "a `countof` constraint cannot be optional"};
inline constexpr DiagnosticKind countReversed{"E30437", Severity::Error,
                                              "write this constraint as `countof(Pack) == count`"};
inline constexpr DiagnosticKind visibilityAboveParent{"E30601", Severity::Error,
                                                      "`{}` cannot be more visible than `{}`, which holds it"};
inline constexpr DiagnosticKind privateOutsideType{
    "E30603", Severity::Error, "`{}` cannot be `private`, which is for the members of a struct; use `internal`"};
inline constexpr DiagnosticKind lessVisibleType{"E30604", Severity::Error,
                                                "`{}` is more visible than `{}`, which its declaration names"};
inline constexpr DiagnosticKind modifierNotAllowed{"E31201", Severity::Error, "`{}` cannot be used on {}"};
inline constexpr DiagnosticKind conflictingModifier{"E31202", Severity::Error,
                                                    "`{}` repeats or contradicts `{}`; remove one"};
inline constexpr DiagnosticKind unknownAttribute{"E31000", Severity::Warning, "there is no attribute `{}`"};
inline constexpr DiagnosticKind attributeArgumentCount{"E31001", Severity::Error, "`[{}]` takes {} arguments, not {}"};
inline constexpr DiagnosticKind misplacedAttribute{"E31002", Severity::Error, "`[{}]` cannot be used on {}"};
inline constexpr DiagnosticKind attributeNeedsString{"E33071", Severity::Error,
                                                     "this argument of `[{}]` must be a string literal"};
inline constexpr DiagnosticKind attributeNeedsConstant{"E39999", Severity::Error,
                                                       "this argument of `[{}]` must be known at compile time"};
inline constexpr DiagnosticKind unknownStage{"E36105", Severity::Error, "`{}` is not a shader stage"};
inline constexpr DiagnosticKind badThreadCount{"E31102", Severity::Error,
                                               "a thread count must be positive, and this is {}"};
inline constexpr DiagnosticKind badWaveSize{"E31103", Severity::Error,
                                            "a wave size is a power of two from 4 to 128, and this is {}"};
inline constexpr DiagnosticKind anyValueSizeTooLarge{"E31121", Severity::Error, "`[anyValueSize]` is at most 32767"};
inline constexpr DiagnosticKind associatedTypeInCom{"E31122", Severity::Error,
                                                    "a `[COM]` interface cannot have associated types"};
inline constexpr DiagnosticKind badGuid{"E31123", Severity::Error,
                                        "`{}` is not a GUID, which has 32 hexadecimal digits"};
inline constexpr DiagnosticKind badRemovedVersion{"E31209", Severity::Error, "the version must be from -1 to 9999"};
inline constexpr DiagnosticKind noDiscardOnVoid{"E30069", Severity::Error,
                                                "`{}` returns nothing, so `[NoDiscard]` has nothing to protect"};
inline constexpr DiagnosticKind kernelResult{"E31213", Severity::Error, "a CUDA kernel must return `void`"};
inline constexpr DiagnosticKind differentiableKernelParameter{
    "E31214", Severity::Error,
    "a differentiable kernel cannot take the differentiable `{}`; mark it `no_diff`, or pass a `DiffTensorView`"};
inline constexpr DiagnosticKind derivativeGroupQuadSize{"E31210", Severity::Error,
                                                        "`[DerivativeGroupQuad]` needs even thread counts in x and y"};
inline constexpr DiagnosticKind derivativeGroupLinearSize{
    "E31211", Severity::Error, "`[DerivativeGroupLinear]` needs a number of threads that is a multiple of 4"};
inline constexpr DiagnosticKind payloadFieldNeedsAccess{"E40000", Severity::Error,
                                                        "the payload field `{}` needs `read(...)` or `write(...)`"};
inline constexpr DiagnosticKind badPayloadStage{"E40001", Severity::Error,
                                                "`{}` is not one of `caller`, `anyhit`, `closesthit` and `miss`"};
inline constexpr DiagnosticKind missingRequirement{"E38100", Severity::Error, "`{}` lacks `{}`, which `{}` requires"};
inline constexpr DiagnosticKind requirementMismatch{"E38105", Severity::Error,
                                                    "`{}` does not match what `{}` requires: `{}`"};
inline constexpr DiagnosticKind requirementResultMismatch{"E38106", Severity::Error,
                                                          "the result of `{}` does not match what `{}` requires: `{}`"};
inline constexpr DiagnosticKind requirementDirectionMismatch{
    "E38108", Severity::Error, "the directions of the parameters of `{}` do not match what `{}` requires: `{}`"};
inline constexpr DiagnosticKind operationNeedsDerivative{"E38110", Severity::Error,
                                                         "`{}` requires `{}` to be differentiable; mark it `[{}]`"};
inline constexpr DiagnosticKind requirementNeedsDerivative{"E38105", Severity::Error,
                                                           "`{}` requires `{}` to be differentiable; mark it `[{}]`"};
inline constexpr DiagnosticKind requirementConstraintFails{"E38029", Severity::Error,
                                                           "`{}` requires that `{}` {} `{}`"};
inline constexpr DiagnosticKind missingOverride{"E30853", Severity::Error,
                                                "`{}` replaces a default of `{}`; mark it `override`"};
inline constexpr DiagnosticKind overridesNothing{"E30854", Severity::Error,
                                                 "`{}` is marked `override` but matches no requirement"};
inline constexpr DiagnosticKind dynamicInterfaceGeneric{"E33072", Severity::Error,
                                                        "a `dyn` interface cannot be generic"};
inline constexpr DiagnosticKind dynamicAssociatedType{"E33073", Severity::Error,
                                                      "a `dyn` interface cannot have associated types"};
inline constexpr DiagnosticKind dynamicGenericMethod{"E33074", Severity::Error,
                                                     "a `dyn` interface cannot have generic methods or default bodies"};
inline constexpr DiagnosticKind dynamicMutatingMethod{"E33075", Severity::Error,
                                                      "a `dyn` interface cannot have `[mutating]` methods"};
inline constexpr DiagnosticKind dynamicDifferentiableMethod{"E33076", Severity::Error,
                                                            "a `dyn` interface cannot have differentiable methods"};
inline constexpr DiagnosticKind dynamicInterfaceBase{
    "E33077", Severity::Error, "a `dyn` interface can inherit only from others, and `{}` is not `dyn`"};
inline constexpr DiagnosticKind dynamicByExtension{"E33078", Severity::Error,
                                                   "an extension cannot add a conformance to the `dyn` interface `{}`"};
inline constexpr DiagnosticKind dynamicUnsizedField{
    "E33079", Severity::Error, "a type that conforms to a `dyn` interface cannot have the unsized field `{}`"};
inline constexpr DiagnosticKind dynamicOpaqueField{
    "E33080", Severity::Error, "a type that conforms to a `dyn` interface cannot hold the resource `{}`"};
inline constexpr DiagnosticKind dynamicNonCopyableField{
    "E33081", Severity::Error, "a type that conforms to a `dyn` interface cannot have the non-copyable field `{}`"};
inline constexpr DiagnosticKind dynamicGenericConformer{"E33082", Severity::Error,
                                                        "a generic type cannot conform to the `dyn` interface `{}`"};
inline constexpr DiagnosticKind noSuchDerivativeMember{"E30027", Severity::Error, "there is no member `{}` in `{}`"};
inline constexpr DiagnosticKind invalidDerivativeMember{
    "E31130", Severity::Error, "`[DerivativeMember]` must name a field of the `Differential` type"};
inline constexpr DiagnosticKind derivativeMemberType{"E30019", Severity::Error,
                                                     "`{}` has type `{}`, but this field's derivative has type `{}`"};
inline constexpr DiagnosticKind fieldWithoutDerivative{
    "E30121", Severity::Error,
    "`{}` has no field for the derivative of `{}`; name one with `[DerivativeMember]`, or mark it `no_diff`"};
inline constexpr DiagnosticKind fieldLeftOutOfDerivative{
    "E30125", Severity::Error,
    "`{}` is differentiable only in an extension; write `dzero` and `dadd` there, or mark it `no_diff`"};
inline constexpr DiagnosticKind maybeDifferentiableOutsideInterface{
    "E30314", Severity::Error, "`[MaybeDifferentiable]` is only for requirements; use `[Differentiable]`"};
inline constexpr DiagnosticKind differentiableConstRef{
    "E38034", Severity::Error, "the differentiable parameter `{}` cannot be `__constref`; mark it `no_diff`"};
inline constexpr DiagnosticKind differentiableConstRefThis{
    "E38036", Severity::Error,
    "a differentiable method of a differentiable type cannot be `[constref]`; add `[NoDiffThis]`"};
inline constexpr DiagnosticKind ruleIsNotFunction{"E31148", Severity::Error, "`{}` is not a function"};
inline constexpr DiagnosticKind ruleTypesDiffer{"E31149", Severity::Error,
                                                "`{}` does not fit as a rule for `{}`; declare it as `{}`"};
inline constexpr DiagnosticKind ruleSignatureDiffers{
    "E31150", Severity::Error, "`{}` has the wrong number of parameters for a rule for `{}`; declare it as `{}`"};
inline constexpr DiagnosticKind ruleGenericsDiffer{
    "E31148", Severity::Error,
    "the generic arguments of `{}` do not follow from this declaration; give both the same generic parameters"};
inline constexpr DiagnosticKind ruleForRequirement{
    "E31152", Severity::Error, "the requirement `{}` cannot have a rule; attach one to each implementation"};
inline constexpr DiagnosticKind requirementAsRule{"E31153", Severity::Error, "the requirement `{}` cannot be a rule"};
inline constexpr DiagnosticKind ruleMustBeStatic{"E31156", Severity::Error,
                                                 "`{}` must be static to be a rule for `{}`; declare it as `{}`"};
inline constexpr DiagnosticKind substituteNotDifferentiable{
    "E31158", Severity::Error,
    "the substitute `{}` must be differentiable, as its primal is; mark it `[Differentiable]` or "
    "`[TreatAsDifferentiable]`"};
inline constexpr DiagnosticKind ruleNotExported{
    "E31162", Severity::Error, "this rule is public, but importers cannot see `{}`; write `__exported import {};`"};
inline constexpr DiagnosticKind substituteLessVisible{"E31162", Severity::Error,
                                                      "`{}` is public, so its substitute `{}` must be public too"};
inline constexpr DiagnosticKind ruleNotAccessible{"E30600", Severity::Error, "`{}` is not visible from here"};
inline constexpr DiagnosticKind dispatchThreadIdType{"E38024", Severity::Error,
                                                     "`SV_DispatchThreadID` is one to three integers, and `{}` is not"};
inline constexpr DiagnosticKind geometryNeedsStream{
    "E38045", Severity::Error,
    "the geometry shader `{}` needs a `PointStream`, `LineStream` or `TriangleStream` parameter"};
inline constexpr DiagnosticKind geometryNeedsVertexCount{"E38046", Severity::Error,
                                                         "the geometry shader `{}` needs `[maxvertexcount]`"};
inline constexpr DiagnosticKind meshNeedsTopology{"E38047", Severity::Error,
                                                  "the mesh shader `{}` needs `[outputtopology]`"};
inline constexpr DiagnosticKind meshNeedsOutputs{
    "E38048", Severity::Error, "the mesh shader `{}` needs parameters for both its vertices and its indices"};
inline constexpr DiagnosticKind meshOutputNotArray{"E54002", Severity::Error, "the mesh output `{}` must be an array"};
inline constexpr DiagnosticKind meshOutputUnsized{"E54003", Severity::Error, "the mesh output `{}` needs a length"};
inline constexpr DiagnosticKind typeCannotVary{"E38050", Severity::Error,
                                               "`{}` cannot pass into or out of a {} shader"};
inline constexpr DiagnosticKind noSuchSystemValue{"E49999", Severity::Error, "there is no system value `{}`"};
inline constexpr DiagnosticKind systemValueType{"E30701", Severity::Error, "`{}` needs the type {}, not `{}`"};
inline constexpr DiagnosticKind systemValueStage{"E30702", Severity::Error, "`{}` is not an {} of a {} shader"};
inline constexpr DiagnosticKind severalDepthOutputs{
    "E30705", Severity::Error, "a fragment shader writes at most one depth, and `{}` follows `{}`"};
inline constexpr DiagnosticKind ruleParameterType{
    "E30019", Severity::Error, "`{}` cannot take the arguments of a rule for `{}`; declare it as `{}`"};
inline constexpr DiagnosticKind derivativeMemberNotDifferentiable{
    "E38100", Severity::Error, "`{}` has no `Differential`, so `{}` cannot have a `[DerivativeMember]`"};
inline constexpr DiagnosticKind valueConstrained{"E30060", Severity::Error,
                                                 "`{}` is a value, and only a type can conform to an interface"};
inline constexpr DiagnosticKind requirementNeedsForwardRule{
    "E38110", Severity::Error,
    "`{}` requires both derivatives of `{}`; add `[Differentiable]` or a `[ForwardDerivative]`"};
inline constexpr DiagnosticKind ruleResultDiffers{"E38106", Severity::Error,
                                                  "`{}` has the wrong result for a rule for `{}`; declare it as `{}`"};
inline constexpr DiagnosticKind duplicateRule{"E31146", Severity::Error, "`{}` already has such a rule"};
inline constexpr DiagnosticKind outputWithDefault{"E30700", Severity::Error, "the output `{}` cannot have a default"};
inline constexpr DiagnosticKind missingDefault{"E30704", Severity::Error,
                                               "`{}` follows a parameter with a default, so it needs one too"};
inline constexpr DiagnosticKind packField{"E30106", Severity::Error,
                                          "the field `{}` cannot be a pack; hold the elements in a `Tuple`"};
inline constexpr DiagnosticKind groupSharedInitializer{"E30623", Severity::Error,
                                                       "the `groupshared` variable `{}` cannot have an initializer"};
inline constexpr DiagnosticKind unsizedStatic{"E30071", Severity::Error, "the variable `{}` has no known size"};
inline constexpr DiagnosticKind specializationConstantType{
    "E31218", Severity::Error, "a specialization constant must be a scalar or an enum, and `{}` is neither"};
inline constexpr DiagnosticKind linkedVariableNotConstant{
    "E31223", Severity::Error, "`{}` is linked between modules, so it must be `static const`"};
inline constexpr DiagnosticKind equalityWithoutParameter{"E30405", Severity::Error,
                                                         "one side of `==` must depend on a generic parameter"};
inline constexpr DiagnosticKind secondEnumTag{
    "E30821", Severity::Error, "an enum has one type to be stored as, which comes before its interfaces"};
inline constexpr DiagnosticKind extensionBaseNotInterface{"E30813", Severity::Error,
                                                          "`{}` is not an interface, so an extension cannot add it"};
inline constexpr DiagnosticKind classBase{"E30814", Severity::Error, "a class cannot inherit from `{}`"};
inline constexpr DiagnosticKind sealedBase{"E30830", Severity::Error,
                                           "`{}` is `[sealed]`, so only its own module can inherit from it"};
inline constexpr DiagnosticKind closedBase{
    "E30831", Severity::Error, "`{}` is in another module and is not `[open]`, so it cannot be inherited from"};
inline constexpr DiagnosticKind valueAndPointerDifferentiable{
    "E30311", Severity::Error, "`{}` cannot be both `IDifferentiable` and `IDifferentiablePtrType`"};
inline constexpr DiagnosticKind differentialNotClosed{
    "E30096", Severity::Error, "`{}` cannot be a `Differential`, because its own is `{}` and not itself"};
inline constexpr DiagnosticKind entryPointReturnsResource{
    "E38011", Severity::Error, "an entry point cannot return `{}`, which is or contains a resource"};
inline constexpr DiagnosticKind noPatchConstantFunction{"E31006", Severity::Error, "there is no function `{}`"};
inline constexpr DiagnosticKind implicitlyUniform{
    "E38040", Severity::Warning, "`{}` has no system value, so the host supplies it; mark it `uniform`"};
inline constexpr DiagnosticKind baseNotInheritable{"E30832", Severity::Error,
                                                   "the class `{}` cannot be inherited from"};
inline constexpr DiagnosticKind enumBaseIsEnum{"E30812", Severity::Error, "an enum cannot inherit from the enum `{}`"};
inline constexpr DiagnosticKind localInterface{"E31400", Severity::Error,
                                               "an interface cannot be declared in a function body"};
inline constexpr DiagnosticKind constraintUsesLaterParameter{
    "E30117", Severity::Error, "the bound of `{}` uses `{}`, which is not declared yet; move it to a `where` clause"};
inline constexpr DiagnosticKind defaultOfWrongKind{"E30019", Severity::Error, "the default of `{}` must be a value"};
inline constexpr DiagnosticKind packVariable{"E30106", Severity::Error,
                                             "the variable `{}` cannot be a pack; hold the elements in a `Tuple`"};
inline constexpr DiagnosticKind packByReference{"E30107", Severity::Error, "the pack `{}` can only be passed by value"};
inline constexpr DiagnosticKind unsizedBufferElement{"E30031", Severity::Error,
                                                     "a structured buffer cannot hold `{}`, which has no known size"};
inline constexpr DiagnosticKind badPackOffset{"E39007", Severity::Error,
                                              "`{}` is not a constant register such as `c0`"};
inline constexpr DiagnosticKind badPackComponent{"E39011", Severity::Error, "`{}` is not one of `x`, `y`, `z` and `w`"};
inline constexpr DiagnosticKind unknownImageFormat{"E31101", Severity::Error,
                                                   "`{}` is not an image format such as `rgba8` or `r32f`"};
inline constexpr DiagnosticKind tooManyAttributeArguments{"E39999", Severity::Error,
                                                          "`[{}]` takes {} arguments, not {}"};
inline constexpr DiagnosticKind structConformsToCom{"E31124", Severity::Error,
                                                    "only a class can conform to the `[COM]` interface `{}`"};
inline constexpr DiagnosticKind entryPointReturnsArray{
    "E38012", Severity::Error, "an entry point cannot return the array `{}`; hold it in a struct"};
inline constexpr DiagnosticKind perPrimitiveValueInVertex{
    "E30703", Severity::Error, "`{}` belongs to a primitive; move it to the `primitives` output"};
inline constexpr DiagnosticKind volatileRemoved{"E31230", Severity::Error,
                                                "Slang 2026 has no `volatile`; use `Atomic<T>`"};

}  // namespace slanglens::diag
