// The cheapest conversions win; among equals, the function that says most about its arguments.
// expect: 1 2 2 3 4 5 6 7 8 15
RWStructuredBuffer<int> result;

interface IAnimal {}
interface IBird : IAnimal {}
struct Dog : IAnimal {};
struct Wren : IBird {};

int pick(int value) { return 1; }
int pick(float value) { return 2; }
int pick<T>(T value) { return 3; }

int kind<T : IAnimal>(T value) { return 4; }
int kind<T : IBird>(T value) { return 5; }

int spread(float3 value, int extra = 0) { return 6; }
int spread(float3 value, float extra) { return 7; }

struct Meters {
    float value;
    __implicit_conversion(100) __init(float length) { value = length; }
};
int whole(Meters length) { return int(length.value); }
Meters operator*(Meters length, int times) { return Meters(length.value * times); }

[numthreads(1, 1, 1)]
void computeMain() {
    result[0] = pick(1);
    result[1] = pick(1.0);
    result[2] = pick(sin(1));
    result[3] = pick(Dog());
    result[4] = kind(Dog());
    result[5] = kind(Wren());
    result[6] = spread(1);
    result[7] = spread(1, 2.0);
    result[8] = whole(8.0);
    result[9] = whole(Meters(5) * 3);
}
