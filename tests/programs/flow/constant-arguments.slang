// What a `constexpr` parameter accepts.
uniform int hostValue;
int shift(constexpr int amount) { return amount; }
int passOn(constexpr int amount) { return shift(amount); }
int passOrdinary(int amount) { return shift(amount); } // error E40013

[numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) {
    int chosen = 0;
    [ForceUnroll] for (int i = 0; i < 2; i++) shift(i + chosen);
    if (id.x > 0) chosen = 1;
    shift(chosen); // error E40013
    shift(hostValue); // error E40013
    passOn(2);
}
