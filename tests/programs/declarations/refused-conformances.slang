// Bases, constraints and members that slangc refuses.
module refused;

interface IHolds<T> {}
struct Tree : IHolds<Tree.Node> { struct Node {}; } // error E40002
struct List : IHolds<Link> { struct Link {}; } // error E30015
interface ISelf : IHolds<This> {} // error E30015
struct Ring : IHolds<Ring> {}

interface IMade { __init(); }
interface ICopied { __init(This other); }
struct Plain : IMade { int count = 1; } // error E38100
struct Written : IMade { int count; __init() { count = 1; } }
struct Zeroed : IDefaultInitializable { int count; }
struct Cast : ICopied { int count; __init(int start) { count = start; } } // error E38105

interface IPlace { property int at { ref; } }
interface IVisitor { void visit<T : IMade>(T item); }
interface INegated { This neg(); }
struct Field : IPlace { int at; } // error E38105
struct Dynamic : IVisitor { void visit(IMade item) {} } // error E38105
enum Sign : INegated { Plus } // error E38100

interface ISource { associatedtype Item; }
struct Outer<T : ISource> {
    private int secret;
    void narrowed<U>(U u) where T.Item : IMade {} // error E30402
    void equated<U>(U u) where T.Item == int {} // error E30405
    void linked<U>(U u) where T.Item == U {}
}
extension<T : ISource> Outer<T> { int tell() { return secret; } } // error E30600
extension Written { public int twice() { return 2 * count; } } // error E30601

struct Cell<T> { T value; }
int same<T>(T value) where T == int { return value; }
float2 wide<T : __BuiltinFloatingPointType>(vector<T, 2> value) where T == float { return value; }
float further<T>(T value) where T == int { return value; } // error E30019
Cell<int> inside<T>(Cell<T> cell) where T == int { return cell; } // error E30019

interface ISized { int size(); }
interface IUnit { int size() { return 1; } }
interface IOne : ISized { int size() { return 1; } }
struct Unrelated : IUnit, ISized {} // error E38100
struct Refined : IOne {} // error E38100

interface ISink { void take(int value); }
struct Borrower : ISink { void take(__constref int value) {} } // error E38108

extension<T> T* { int rank() { return 1; } }
int rankOf(int* pointer) { return pointer.rank(); } // error E30027

int early() {
    Later later = { 2 };
    struct Later { int count; };
    return later.count;
}
