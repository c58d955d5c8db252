// A string may pass through functions and packs, on targets that have no strings too.
// expect: 97 98 99 2
// targets: spirv glsl hlsl
RWStructuredBuffer<int> result;

interface IWord { int word(); }
extension String : IWord { int word() { return getStringHash(this); } }
extension int : IWord { int word() { return this; } }

void put<T : IWord>(T value, int index) { result[index] = value.word(); }

void log<each T : IWord>(String format, expand each T values) {
    int index = 0;
    put(format, index++);
    expand put(each values, index++);
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() { log("a", "b", "c", 2); }
