// PyTorch's tensors, and the views of them that kernels take.
#include "bounds.slangh"

#define HOST(code) { __target_switch { case cuda: __intrinsic_asm code; } }
#define ALLOCATION(sizes, ...) \
    static TorchTensor<T> alloc(__VA_ARGS__) \
        HOST("at::empty({" sizes "}, at::TensorOptions().device(at::kCUDA).dtype(scalarTypeOf<$G0>()))")

/// A `torch::Tensor` of `T`, in host code.
[__type(TorchTensor)] struct TorchTensor<T> {
    /// The number of dimensions.
    uint dims() HOST("uint32_t($0.dim())")
    /// The extent of a dimension.
    uint size(uint i) HOST("uint32_t($0.size($1))")
    /// The distance in elements between neighbours in a dimension.
    uint stride(uint i) HOST("uint32_t($0.stride($1))")
    /// The address of the first element.
    T* data_ptr() HOST("($TR)($0.data_ptr())")
    /// Sets every element to zero.
    void fillZero() HOST("$0.zero_()")
    /// Sets every element to `val`.
    void fillValue(T val) HOST("$0.fill_($1)")
    /// A view that a kernel can take.
    TensorView<T> getView() HOST("viewOf<$TR>($0, 1)")

    /// A new tensor on the GPU, with undefined contents.
    ALLOCATION("$0", uint x)
    ALLOCATION("$0, $1", uint x, uint y)
    ALLOCATION("$0, $1, $2", uint x, uint y, uint z)
    ALLOCATION("$0, $1, $2, $3", uint x, uint y, uint z, uint w)
    ALLOCATION("$0, $1, $2, $3, $4", uint i0, uint i1, uint i2, uint i3, uint i4)
    /// A new tensor of the same shape, with undefined contents.
    static TorchTensor<T> emptyLike(TorchTensor<T> other) HOST("at::empty_like($0)")
    /// A new tensor of the same shape, filled with zeros.
    static TorchTensor<T> zerosLike(TorchTensor<T> other) HOST("at::zeros_like($0)")
}

/// Waits until PyTorch's current CUDA stream is idle.
void syncTorchCudaStream() HOST("c10::cuda::getCurrentCUDAStream().synchronize()")

// `F(parameters, index)` for each way to write an index. `index` is a `uint` or a vector of them.
#define EACH_INDEX(F) \
    F((uint x), x) \
    F((uint x, uint y), uint2(x, y)) \
    F((uint x, uint y, uint z), uint3(x, y, z)) \
    F((uint x, uint y, uint z, uint w), uint4(x, y, z, w))
#define EACH_SUBSCRIPT(F) EACH_INDEX(F) F((uint2 index), index) F((uint3 index), index) F((uint4 index), index)
#define EXPAND(...) __VA_ARGS__
#define FIVE_INDICES uint i0, uint i1, uint i2, uint i3, uint i4

#define LOAD(parameters, index) T load parameters { return *data_ptr_at(index); }
#define STORE(parameters, index) void store(EXPAND parameters, T val) { *data_ptr_at(index) = val; }
#define ELEMENT(parameters, index) __subscript parameters -> T { ref { return *data_ptr_at(index); } }
#define INTERLOCKED(Name) \
    void Interlocked##Name(uint index, T val, out T oldVal) { oldVal = __atomic##Name(*data_ptr_at(index), val); } \
    void Interlocked##Name<let N : int>(vector<uint, N> index, T val, out T oldVal) { \
        oldVal = __atomic##Name(*data_ptr_at(index), val); \
    }

/// A strided view of up to five dimensions of `T` in device memory.
struct TensorView<T> {
    uint8_t* __data;
    // In bytes.
    uint __strides[5];
    uint __sizes[5];
    uint __dimensionCount;

    /// A view of nothing.
    __init() { this = __zero<TensorView<T>>(); }
    /// A view of the whole tensor.
    [__implicit_conversion(10)] __init(TorchTensor<T> t) { this = t.getView(); }

    /// The number of dimensions.
    uint dims() { return __dimensionCount; }
    /// The extent of a dimension.
    uint size(uint i) { return __sizes[i]; }
    /// The distance in bytes between neighbours in a dimension.
    uint stride(uint i) { return __strides[i]; }
    /// The address of the first element.
    T* data_ptr() { return (T*)__data; }
    /// The address of an element.
    T* data_ptr_at(uint index) { return (T*)(__data + __offset(0, index)); }
    T* data_ptr_at<let N : int>(vector<uint, N> index) {
        uint64_t offset = 0;
        [ForceUnroll] for (int i = 0; i < N; i++) offset += __offset(i, index[i]);
        return (T*)(__data + offset);
    }
    uint64_t __offset(int dimension, uint index) { return uint64_t(index) * __strides[dimension]; }
    T* __address(FIVE_INDICES) { return (T*)((uint8_t*)data_ptr_at(uint4(i0, i1, i2, i3)) + __offset(4, i4)); }

    /// The element at an index.
    EACH_INDEX(LOAD)
    T load(FIVE_INDICES) { return *__address(i0, i1, i2, i3, i4); }
    T load<let N : int>(vector<uint, N> index) { return *data_ptr_at(index); }
    /// Writes the element at an index.
    EACH_INDEX(STORE)
    void store(FIVE_INDICES, T val) { *__address(i0, i1, i2, i3, i4) = val; }
    void store<let N : int>(vector<uint, N> index, T val) { *data_ptr_at(index) = val; }
    /// The element at an index.
    EACH_SUBSCRIPT(ELEMENT)
    __subscript(FIVE_INDICES) -> T { ref { return *__address(i0, i1, i2, i3, i4); } }

    /// Updates an element atomically, and gives its old value.
    INTERLOCKED(Add) INTERLOCKED(Min) INTERLOCKED(Max) INTERLOCKED(And) INTERLOCKED(Or) INTERLOCKED(Xor)
    /// Updates an element atomically, and gives its old value.
    INTERLOCKED(Exchange)
    /// Replaces an element if it equals `compare`, atomically.
    void InterlockedCompareExchange(uint index, T compare, T val) {
        __atomicCompareExchange(*data_ptr_at(index), compare, val);
    }
    void InterlockedCompareExchange<let N : int>(vector<uint, N> index, T compare, T val) {
        __atomicCompareExchange(*data_ptr_at(index), compare, val);
    }
}

// `F(generics, Index)` for an index of one dimension, and of several.
#define BOTH_INDICES(F) F((T : FLOAT), uint) F((T : FLOAT, let N : int), VECTOR_INDEX)
#define VECTOR_INDEX vector<uint, N>
#define REQUIREMENTS(generics, Index) \
    T load_forward<EXPAND generics>(Index i); \
    void load_backward<EXPAND generics>(Index i, T dOut); \
    void store_forward<EXPAND generics>(Index i, T dx); \
    T store_backward<EXPAND generics>(Index i); \
    T loadOnce_forward<EXPAND generics>(Index i); \
    void loadOnce_backward<EXPAND generics>(Index i, T dOut); \
    void storeOnce_forward<EXPAND generics>(Index i, T dx); \
    T storeOnce_backward<EXPAND generics>(Index i);
#define ACCUMULATION(generics, Index) \
    T load_forward<EXPAND generics>(Index i) { return T(diff.load(i)); } \
    void load_backward<EXPAND generics>(Index i, T dOut) { __atomicAdd(*diff.data_ptr_at(i), float(dOut)); } \
    void store_forward<EXPAND generics>(Index i, T dx) { diff.store(i, float(dx)); } \
    T store_backward<EXPAND generics>(Index i) { return T(__atomicExchange(*diff.data_ptr_at(i), 0.0)); } \
    T loadOnce_forward<EXPAND generics>(Index i) { return T(diff.load(i)); } \
    void loadOnce_backward<EXPAND generics>(Index i, T dOut) { diff.store(i, float(dOut)); } \
    void storeOnce_forward<EXPAND generics>(Index i, T dx) { diff.store(i, float(dx)); } \
    T storeOnce_backward<EXPAND generics>(Index i) { return T(diff.load(i)); }

/// How a `DiffTensorView` keeps its derivatives.
interface IDiffTensorWrapper {
    /// The part that the derivatives play in a load or a store, in forward or in backward mode.
    BOTH_INDICES(REQUIREMENTS)
}

/// Keeps derivatives in a tensor of `float`, and adds to them atomically.
struct AtomicAdd : IDiffTensorWrapper {
    /// The derivatives.
    TensorView<float> diff;
    /// The part that the derivatives play in a load or a store, in forward or in backward mode.
    BOTH_INDICES(ACCUMULATION)
}

#define DIFFERENTIAL(x) __slang_noop_cast<T.Differential>(x)
#define LOAD_WITH_RULES(name, generics, Index) \
    [Differentiable] [ForwardDerivative(__##name##Forward)] [BackwardDerivative(__##name##Backward)] \
    T name generics(Index i) { return primal.load(i); } \
    DifferentialPair<T> __##name##Forward generics(Index i) { \
        return DifferentialPair<T>(primal.load(i), DIFFERENTIAL(diff.name##_forward<T>(i))); \
    } \
    void __##name##Backward generics(Index i, T.Differential dOut) { \
        diff.name##_backward<T>(i, __slang_noop_cast<T>(dOut)); \
    }
#define STORE_WITH_RULES(name, generics, Index) \
    [Differentiable] [ForwardDerivative(__##name##Forward)] [BackwardDerivative(__##name##Backward)] \
    void name generics(Index x, T val) { primal.store(x, val); } \
    void __##name##Forward generics(Index x, DifferentialPair<T> val) { \
        primal.store(x, val.p); \
        diff.name##_forward<T>(x, __slang_noop_cast<T>(val.d)); \
    } \
    void __##name##Backward generics(Index x, inout DifferentialPair<T> val) { \
        val = DifferentialPair<T>(val.p, DIFFERENTIAL(diff.name##_backward<T>(x))); \
    }
#define WITH_RULES(F, name) F(name, , uint) F(name, <let N : int>, VECTOR_INDEX)
#define DIFFERENTIABLE_ELEMENT(parameters, index) \
    __subscript parameters -> T { \
        [Differentiable] get { return load(index); } \
        [Differentiable] [nonmutating] set { store(index, newValue); } \
    }

/// A tensor whose loads and stores carry derivatives, which it keeps in a second tensor.
struct DiffTensorView<T : FLOAT = float, A : IDiffTensorWrapper = AtomicAdd> {
    /// The values.
    TensorView<T> primal;
    /// Their derivatives.
    A diff;

    /// Joins values and their derivatives.
    __init(TensorView<T> primal, A diff) { this.primal = primal; this.diff = diff; }
    /// Values with no storage for derivatives.
    __init(TensorView<T> primal) { this.primal = primal; this.diff = __zero<A>(); }

    /// The number of dimensions.
    uint dims() { return primal.dims(); }
    /// The extent of a dimension.
    uint size(uint i) { return primal.size(i); }
    /// The distance in bytes between neighbours in a dimension.
    uint stride(uint i) { return primal.stride(i); }

    /// The element at an index. The backward derivative adds to the element's, atomically.
    WITH_RULES(LOAD_WITH_RULES, load)
    /// An element that is read only once. The backward derivative overwrites the element's.
    WITH_RULES(LOAD_WITH_RULES, loadOnce)
    /// Writes the element at an index. The backward derivative takes the element's, and clears it.
    WITH_RULES(STORE_WITH_RULES, store)
    /// Writes an element that is written only once. The backward derivative reads the element's.
    WITH_RULES(STORE_WITH_RULES, storeOnce)
    /// The element at an index, by `load` and `store`.
    EACH_SUBSCRIPT(DIFFERENTIABLE_ELEMENT)
}
