// An equality whose one side holds the other must not be applied for ever.
interface INode { associatedtype Next : INode; Next next(); }
struct Box<T> {}
struct Bag<T> {}
void take<U>(Bag<U> bag) {}

T step<T : INode>(T node) where T == T.Next {
    node.missing; // error E30027
    return node.next();
}

void nest<T>(T value) where T == Box<T> {
    value[0]; // error E30013
    take(value); // error E30439
}
