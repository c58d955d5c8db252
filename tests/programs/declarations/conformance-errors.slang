interface IMeter {
    associatedtype Unit : IArithmetic;
    float read(int channel);
    void reset(out int count);
    [Differentiable] float gain(float x);
    int version() { return 1; }
}

struct Empty : IMeter { // error E38100
    typealias Unit = int;
    void reset(out int count) { count = 0; }
    [Differentiable] float gain(float x) { return x; }
}

struct Wrong : IMeter { // error E38029
    typealias Unit = Empty;
    float3 read(int channel) { return 0; } // error E38106
    void reset(int count) {} // error E38108
    float gain(float x) { return x; } // error E38105
    int version() { return 2; } // error E30853
    override int other() { return 0; } // error E30854
}

struct Restless : IMeter {
    typealias Unit = int;
    [mutating] float read(int channel) { return 0; } // error E38105
    void reset(out int count) { count = 0; }
    [TreatAsDifferentiable] float gain(float x) { return x; }
}

extension IMeter {} // error E30852
extension<T> Empty {} // error E30855
