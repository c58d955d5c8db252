// An error goes to the nearest catch of its type, through callers and deferred statements.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

enum Fault { Small = 1, Large = 2 }
struct Other { int code; }

int checked(int value) throws Fault {
    if (value < 0) throw Fault.Small;
    if (value > 9) throw Fault.Large;
    return value * 2;
}

int twice(int value) throws Fault {
    defer put(100);
    return try checked(try checked(value));
}

void attempt(int value) {
    do {
        if (value == 3) throw Other(33);
        put(try twice(value));
    } catch (fault: Fault) {
        put(-int(fault));
    } catch (other: Other) {
        put(other.code);
    }
}

[numthreads(1, 1, 1)]
void computeMain() {
    attempt(2);   // expect: 100 8
    attempt(-1);  // expect: 100 -1
    attempt(6);   // expect: 100 -2
    attempt(3);   // expect: 33
}
