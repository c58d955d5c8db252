// Interface values made from an id and bytes, and kept in a buffer.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

// flags: --conformance Bytes:IValue=7 --conformance Real:IValue=3
[anyValueSize(8)]
interface IValue { int get(); }
struct Bytes : IValue { uint16_t low; uint16_t high; int get() { return int(high) * 100 + int(low); } }
struct Real : IValue { float value; int get() { return int(value * 2); } }
RWStructuredBuffer<IValue> kept;

[numthreads(1, 1, 1)]
void computeMain() {
    put(createDynamicObject<IValue>(7 + count, 0x00020005u).get());  // expect: 205
    put(createDynamicObject<IValue>(2 + count, 4.5).get());  // expect: 9
    kept[0] = Real(10.5);
    kept[1] = Bytes(uint16_t(1), uint16_t(3));
    put(kept[0].get()); put(kept[1].get());  // expect: 21 301
}
