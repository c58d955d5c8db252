// Atomic operations on memory that threads share.

/// A type that can be loaded, stored and exchanged atomically.
[sealed] interface IAtomicable {}
/// A type that can also be added to atomically, and have its minimum and maximum taken.
[sealed] interface IArithmeticAtomicable : IAtomicable, IArithmetic {}
/// A type that also has atomic bitwise operations.
[sealed] interface IBitAtomicable : IArithmeticAtomicable, IInteger {}

/// How an atomic operation is ordered with the thread's other memory accesses.
enum MemoryOrder {
    /// In no order.
    Relaxed,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// Both `Acquire` and `Release`.
    AcquireRelease,
    /// `AcquireRelease`, in one order that all threads agree on.
    SeqCst,
}

// `P` is `T` or `Atomic<T>`. The IR's operations are relaxed, and fences give the stronger orders.
[__op(AtomicLoad)] internal T __atomicLoad<T, P>(__ref P dest);
[__op(AtomicStore)] internal void __atomicStore<T, P>(__ref P dest, T value);
[__op(AtomicCompareExchange)] internal T __atomicCompareExchange<T, P>(__ref P dest, T compare, T value);
[__op(AtomicExchange)] internal T __atomicExchange<T, P>(__ref P dest, T value);
[__op(AtomicAdd)] internal T __atomicAdd<T, P>(__ref P dest, T value);
[__op(AtomicSubtract)] internal T __atomicSubtract<T, P>(__ref P dest, T value);
[__op(AtomicMin)] internal T __atomicMin<T, P>(__ref P dest, T value);
[__op(AtomicMax)] internal T __atomicMax<T, P>(__ref P dest, T value);
[__op(AtomicAnd)] internal T __atomicAnd<T, P>(__ref P dest, T value);
[__op(AtomicOr)] internal T __atomicOr<T, P>(__ref P dest, T value);
[__op(AtomicXor)] internal T __atomicXor<T, P>(__ref P dest, T value);

// Metal's barriers all wait for the group, which the threads of a branch must not do.
internal void __fence() {
    __target_switch {
    case metal: __intrinsic_asm "atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, memory_order_seq_cst)";
    default: AllMemoryBarrier();
    }
}
internal void __fenceBefore(MemoryOrder order) {
    if (order != MemoryOrder.Relaxed && order != MemoryOrder.Acquire) __fence();
}
internal T __fenceAfter<T>(MemoryOrder order, T value) {
    if (order != MemoryOrder.Relaxed && order != MemoryOrder.Release) __fence();
    return value;
}

#define ORDER MemoryOrder order = MemoryOrder.Relaxed
#define ORDERED(operation) { __fenceBefore(order); return __fenceAfter(order, operation); }
#define UPDATE(name, reduceName, Operation) \
    [__ref] T name(T value, ORDER) ORDERED(__atomic##Operation(this, value)) \
    [__ref] void reduceName(T value, ORDER) { this.name(value, order); }

/// A `T` in a buffer or in `groupshared` memory, to which every access is atomic.
[__type(Atomic)] struct Atomic<T : IAtomicable> {
    /// The value.
    [__ref] T load(ORDER) ORDERED((__atomicLoad<T, Atomic<T>>(this)))
    /// Replaces the value.
    [__ref] void store(T newValue, ORDER) {
        __fenceBefore(order);
        __atomicStore(this, newValue);
        __fenceAfter(order, 0);
    }
    /// Replaces the value, and returns the old one.
    [__ref] T exchange(T newValue, ORDER) ORDERED(__atomicExchange(this, newValue))
    /// Replaces the value if it equals `compareValue`, and returns the old one.
    [__ref] T compareExchange(T compareValue, T newValue, MemoryOrder successOrder = MemoryOrder.Relaxed,
                              MemoryOrder failOrder = MemoryOrder.Relaxed) {
        __fenceBefore(successOrder);
        return __fenceAfter(failOrder,
            __fenceAfter(successOrder, __atomicCompareExchange(this, compareValue, newValue)));
    }
}

extension<T : IArithmeticAtomicable> Atomic<T> {
    /// Adds to the value. `add` returns the old one.
    UPDATE(add, reduceAdd, Add)
    /// Subtracts from the value. `sub` returns the old one.
    UPDATE(sub, reduceSub, Subtract)
    /// Keeps the lesser value. `min` returns the old one.
    UPDATE(min, reduceMin, Min)
    /// Keeps the greater value. `max` returns the old one.
    UPDATE(max, reduceMax, Max)
}

extension<T : IBitAtomicable> Atomic<T> {
    /// Keeps the bits that are set in both. `and` returns the old value.
    UPDATE(and, reduceAnd, And)
    /// Sets the bits. `or` returns the old value.
    UPDATE(or, reduceOr, Or)
    /// Flips the bits. `xor` returns the old value.
    UPDATE(xor, reduceXor, Xor)
    /// Adds 1, and returns the old value.
    [__ref] T increment(ORDER) { return this.add(T(1), order); }
    /// Subtracts 1, and returns the old value.
    [__ref] T decrement(ORDER) { return this.sub(T(1), order); }
    /// Adds 1.
    [__ref] void reduceInc(ORDER) { this.add(T(1), order); }
    /// Subtracts 1.
    [__ref] void reduceDec(ORDER) { this.sub(T(1), order); }
}

#define ASSIGNMENT(bound, symbol, Operation, method) \
    __generic<T : bound> T operator symbol(__ref Atomic<T> v, T value) { \
        return __atomic##Operation(v, value).method(value); \
    }

/// Adds atomically, and gives the new value.
ASSIGNMENT(IArithmeticAtomicable, +=, Add, add)
/// Subtracts atomically, and gives the new value.
ASSIGNMENT(IArithmeticAtomicable, -=, Subtract, sub)
/// Keeps the bits that are set in both, atomically, and gives the new value.
ASSIGNMENT(IBitAtomicable, &=, And, bitAnd)
/// Sets bits atomically, and gives the new value.
ASSIGNMENT(IBitAtomicable, |=, Or, bitOr)
/// Flips bits atomically, and gives the new value.
ASSIGNMENT(IBitAtomicable, ^=, Xor, bitXor)
/// Adds 1 atomically.
__generic<T : IBitAtomicable> __prefix T operator ++(__ref Atomic<T> v) { return v.increment().add(T(1)); }
__generic<T : IBitAtomicable> __postfix T operator ++(__ref Atomic<T> v) { return v.increment(); }
/// Subtracts 1 atomically.
__generic<T : IBitAtomicable> __prefix T operator --(__ref Atomic<T> v) { return v.decrement().sub(T(1)); }
__generic<T : IBitAtomicable> __postfix T operator --(__ref Atomic<T> v) { return v.decrement(); }

#define INTERLOCKED(Name, name, bound, visibility) \
    void Interlocked##Name<T : bound>(__ref T dest, T value) { __atomic##Name(dest, value); } \
    void Interlocked##Name<T : bound>(__ref T dest, T value, out T original_value) { \
        original_value = __atomic##Name(dest, value); \
    } \
    void Interlocked##Name(__ref uint dest, int value) { __atomic##Name(dest, uint(value)); } \
    T __atomic_##name<T>(__ref T dest, T value, ORDER) ORDERED(__atomic##Name(dest, value)) \
    visibility void __atomic_reduce_##name<T>(__ref T dest, T value, ORDER) { __atomic_##name(dest, value, order); }

/// Adds to `dest` atomically.
INTERLOCKED(Add, add, IArithmeticAtomicable, public)
/// Keeps the lesser value in `dest`, atomically.
INTERLOCKED(Min, min, IArithmeticAtomicable, public)
/// Keeps the greater value in `dest`, atomically.
INTERLOCKED(Max, max, IArithmeticAtomicable, public)
/// Keeps the bits of `dest` that are also set in `value`, atomically.
INTERLOCKED(And, and, IArithmeticAtomicable, public)
/// Sets bits of `dest` atomically.
INTERLOCKED(Or, or, IArithmeticAtomicable, public)
/// Flips bits of `dest` atomically.
INTERLOCKED(Xor, xor, IArithmeticAtomicable, public)
/// Replaces `dest` atomically.
INTERLOCKED(Exchange, exchange, IAtomicable, internal)

T __atomic_compare_exchange<T>(__ref T dest, T compare, T value, MemoryOrder successOrder = MemoryOrder.Relaxed,
                               MemoryOrder failOrder = MemoryOrder.Relaxed) {
    __fenceBefore(successOrder);
    return __fenceAfter(failOrder, __fenceAfter(successOrder, __atomicCompareExchange(dest, compare, value)));
}
T __atomic_load<T>(__ref T dest, ORDER) ORDERED((__atomicLoad<T, T>(dest)))
void __atomic_store<T>(__ref T dest, T value, ORDER) { __atomic_exchange(dest, value, order); }
T __atomic_increment<T : IBitAtomicable>(__ref T dest, ORDER) ORDERED(__atomicAdd(dest, T(1)))
T __atomic_decrement<T : IBitAtomicable>(__ref T dest, ORDER) ORDERED(__atomicSubtract(dest, T(1)))
T __atomic_sub<T>(__ref T dest, T value, ORDER) ORDERED(__atomicSubtract(dest, value))

/// Replaces `dest` if it equals `compare_value`, atomically, and gives its old value.
void InterlockedCompareExchange<T : IAtomicable>(__ref T dest, T compare_value, T value, out T original_value) {
    original_value = __atomicCompareExchange(dest, compare_value, value);
}
/// Replaces `dest` if it equals `compare_value`, atomically.
void InterlockedCompareStore<T : IAtomicable>(__ref T dest, T compare_value, T value) {
    __atomicCompareExchange(dest, compare_value, value);
}
/// Replaces `dest` if it has the bits of `compare_value`, atomically, and gives its old value.
void InterlockedCompareExchangeFloatBitwise(__ref float dest, float compare_value, float value,
    out float original_value) {
    original_value = __atomicCompareExchange(dest, compare_value, value);
}
void InterlockedCompareExchangeFloatBitwise(__ref float dest, float compare_value, float value) {
    __atomicCompareExchange(dest, compare_value, value);
}
/// Replaces `dest` if it has the bits of `compare_value`, atomically.
void InterlockedCompareStoreFloatBitwise<T : IAtomicable>(__ref T dest, T compare_value, T value) {
    __atomicCompareExchange(dest, compare_value, value);
}
/// Adds two halves atomically.
void InterlockedAddF16x2(half2* dest, half2 value, out half2 originalValue) {
    originalValue = __atomicAdd(*dest, value);
}
/// Adds a `half` atomically, by an addition to the aligned pair that holds it.
void InterlockedAddF16Emulated(half* dest, half value, out half originalValue) {
    uint64_t address = uint64_t(dest);
    bool isHigh = (address & 2) != 0;
    half2 old = __atomicAdd(*(half2*)(address & ~3ull), isHigh ? half2(0.0h, value) : half2(value, 0.0h));
    originalValue = isHigh ? old.y : old.x;
}
