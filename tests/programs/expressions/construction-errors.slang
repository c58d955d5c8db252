// Casts, constructor calls and lists that slangc refuses.
struct Plain { int2 at; int size; }
struct Cell { int value; __init(int twice) { value = twice / 2; } }
struct Row { int count; Cell first; }
struct Either { int value; __init() { value = 1; } __init(int given = 2) { value = given; } }
public struct Closed { int secret; }
struct Box<T> { T held; }
struct Bits { uint low : 2; uint high : 6; }
struct Chained { int first = 1; int second = first + 1; }

T zeroOf<T>() { return (T)0; } // error E30019
int firstOf<let N : int>() { int all[N] = { 1 }; return all[0]; } // error E30523

void structs(Plain plain) {
    let cell = (Cell)0; // error E30513
    let maybe = (Optional<int>)0; // error E30513
    let boxed = Box(1); // error E39999
    let flat = Plain(1, 2, 3); // error E39999
    Plain copy = { plain }; // error E30019
    Row unfinished = { 1 }; // error E39999
    Row unbraced = { 1, 2 }; // error E30019
    Either either; // error E30622
    Closed closed = {}; // error E30513
    let word = Bits({}); // error E39999
    Bits bits = { 1, 2 }; // error E30523
    Chained chained = { 4 }; // error L5009
    Texture2D texture = { 1 }; // error E30513
    DifferentialPair<float> pair = {}; // error E39999
    Optional<int> maybes[2] = { 1, 2 }; // error E30523
    Tuple<int, int2> tuple = { 1, 2, 3 }; // warning L6231
}

void numbers(float2 two, float3 three) {
    let nothing = float3(); // error E39999
    let columns = float2x3(two, two, two); // error E39999
    let uneven = float2x2(three, 1); // error E30019
    let unsure = float3(1.0, 2.0); // error E39999
    float3x2 twoRows = { two, two }; // error E30019
    float4 unfilled = { three }; // error E30019
    float2x2 straddling = { 1, two, 4 }; // error E30019
}
