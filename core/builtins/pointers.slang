// Pointers. Dereferencing, arithmetic and casts are rules of the checker.
#include "immediates.slangh"

/// What may be done through a pointer.
enum Access {
    /// Reading and writing.
    ReadWrite,
    /// Only reading, though others may write.
    Read,
    /// Only reading, of memory that nobody writes.
    Immutable,
}

// The numbers are those of the IR's address spaces.
/// The kind of memory that a pointer points into.
enum AddressSpace {
    /// A function's variables.
    __Generic = 0,
    /// `groupshared` memory.
    GroupShared = 2,
    /// The inside of a structured or byte address buffer.
    __StorageBuffer = 4,
    /// Memory that the host allocated.
    Device = 5,
}

// The numbers are SPIR-V's.
/// The threads among which a memory operation is visible.
enum MemoryScope {
    /// All threads of all devices.
    CrossDevice,
    /// All threads of the device.
    Device,
    /// The thread group.
    Workgroup,
    /// The wave.
    Subgroup,
    /// This thread alone.
    Invocation,
    /// All threads of the queue family.
    QueueFamily,
}

/// A rule for laying out data in memory.
[sealed] interface IBufferDataLayout {}
/// The target's usual layout for the kind of buffer.
[__value(LAYOUT_DEFAULT)] struct DefaultDataLayout : IBufferDataLayout {}
/// The target's usual layout for push constants.
[__value(LAYOUT_DEFAULT)] struct DefaultPushConstantDataLayout : IBufferDataLayout {}
/// GLSL's `std140`: arrays and structs are aligned to 16 bytes.
[__value(LAYOUT_STD140)] struct Std140DataLayout : IBufferDataLayout {}
/// GLSL's `std430`: a vector of three is aligned as one of four.
[__value(LAYOUT_STD430)] struct Std430DataLayout : IBufferDataLayout {}
/// Each value is aligned as its scalars are.
[__value(LAYOUT_SCALAR)] struct ScalarDataLayout : IBufferDataLayout {}
/// The layout that a C compiler gives.
[__value(LAYOUT_C)] struct CDataLayout : IBufferDataLayout {}

/// The result of a function that names a place, so that a call of it can be assigned to.
struct Ref<T, let access : Access = Access.ReadWrite, let addrSpace : AddressSpace = AddressSpace.Device> {}
typealias RefParam<T> = Ref<T>;
typealias OutParam<T> = Ref<T>;
typealias BorrowInParam<T> = Ref<T>;
typealias BorrowInOutParam<T> = Ref<T>;

/// The type of `nullptr`.
struct NullPtr {}

/// The address of a `T`; also written `T*`.
struct Ptr<T, let access : Access = Access.ReadWrite, let addrSpace : AddressSpace = AddressSpace.Device,
           L : IBufferDataLayout = DefaultDataLayout> {}

/// A pointer to memory that nobody writes while the shader runs.
typealias ImmutablePtr<T, let addrSpace : AddressSpace = AddressSpace.Device, L : IBufferDataLayout =
    DefaultDataLayout> =
    Ptr<T, Access.Immutable, addrSpace, L>;

/// A pointer to data in the layout `L`.
typealias LayoutPtr<T, L : IBufferDataLayout> = Ptr<T, Access.ReadWrite, AddressSpace.Device, L>;

/// A read-only pointer to device memory, with a promised alignment.
struct ConstBufferPointer<T, let alignment : int = 16> {
    T* _ptr;
    /// What it points to.
    T get() { return *_ptr; }
    /// The element at `index`.
    __subscript(int index) -> T { get { return _ptr[index]; } }
    /// The pointer with this address.
    static ConstBufferPointer<T, alignment> fromUInt(uint64_t address) { return { (T*)address }; }
    /// The address.
    uint64_t toUInt() { return uint64_t(_ptr); }
    /// Whether it is not null.
    bool isValid() { return _ptr != nullptr; }
}

namespace vk {
/// A pointer to device memory, as DXC spells it.
struct BufferPointer<T, let alignment : int = 0> {
    T* _ptr;
    /// The pointer with this address.
    __init(uint64_t address) { _ptr = (T*)address; }
    /// The same address as a `T*`.
    __init(T* pointer) { _ptr = pointer; }
    /// What it points to, whose members can be read and written.
    T* Get() { return _ptr; }
}
}  // namespace vk

#define ANY_POINTER T, let access : Access, let addrSpace : AddressSpace, L : IBufferDataLayout
#define WRITABLE_POINTER T, let addrSpace : AddressSpace, L : IBufferDataLayout

/// Reads through a pointer that is a multiple of `alignment`.
T loadAligned<let alignment : int, ANY_POINTER>(Ptr<T, access, addrSpace, L> ptr) { return *ptr; }
/// Writes through a pointer that is a multiple of `alignment`.
void storeAligned<let alignment : int, WRITABLE_POINTER>(Ptr<T, Access.ReadWrite, addrSpace, L> ptr, T value) {
    *ptr = value;
}
/// Reads what other threads in `scope` have written coherently.
T loadCoherent<let alignment : int, let scope : MemoryScope, ANY_POINTER>(Ptr<T, access, addrSpace, L> ptr) {
    if (scope != MemoryScope.Invocation) __fence();
    return *ptr;
}
/// Writes so that other threads in `scope` can read it coherently.
void storeCoherent<let alignment : int, let scope : MemoryScope, WRITABLE_POINTER>(
    Ptr<T, Access.ReadWrite, addrSpace, L> ptr, T value) {
    *ptr = value;
    if (scope != MemoryScope.Invocation) __fence();
}
