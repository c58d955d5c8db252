// Shapes that do not fit their operation.
#language slang 2026
struct Tile<let each D : int> {
    Tile<__shapeReduce(D, Axis)> reduced<let Axis : int>() { return {}; }
}

typealias NoPack = Tile<__shapeReduce(2, 0)>; // error E30417
typealias Ranks = Tile<__shapeConcat((1, 2), (1, 2, 3), 0)>; // error E30418
typealias Lengths = Tile<__shapeConcat((1, 2), (1, 3), 0)>; // error E30420
typealias Long = Tile<__shapePermute((1, 2), (0, 1, 2))>; // error E30421
typealias Outside = Tile<__shapePermute((1, 2), (0, 2))>; // error E30422
typealias Twice = Tile<__shapePermute((1, 2), (1, 1))>; // error E30423

void instance(Tile<2, 3> tile) {
    tile.reduced<2>(); // error E30419
}
