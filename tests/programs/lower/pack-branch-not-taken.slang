// At the end of the chain, the side that is not taken asks for the first element of an empty pack.
// expect: 30
interface IFactors { static int product(); }
struct One : IFactors { static int product() { return 1; } }
struct Factors<let First : int, let each Rest : int> : IFactors {
    typealias Others = __packBranch(Rest, One, Factors<__first(Rest), __trimFirst(Rest)>);
    static int product() { return First * Others.product(); }
}

RWStructuredBuffer<int> result;
[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() { result[0] = Factors<2, 3, 5>.product(); }
