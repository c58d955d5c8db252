module _rival;

public static const int DEPTH = 1;
public struct Tile { public int id; public static int count() { return 4; } }
public struct Mode {}
public int Size() { return 1; }
public namespace tools { public typealias Index = int; }
static const int HIDDEN = 1;
