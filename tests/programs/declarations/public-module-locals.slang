// In a public module, all that has no modifier is public: locals and members too.
public module locals;

internal struct Hidden { internal int count; };
internal struct Leaky { int count; }; // error E30601
internal void use() {
    Hidden exposed; // error E30604
    internal Hidden kept;
}
