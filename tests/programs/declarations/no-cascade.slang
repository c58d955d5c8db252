// One unknown name gives one error.
struct Lens : IMissing { // error E30015
    override float focus() { return 1; }
}

interface IMeter { float read(Unknown unit); } // error E30015
struct Meter : IMeter { float read(int unit) { return 0; } }

struct Sample : IDifferentiable { Lost value; } // error E30015
Sample.Differential zero() { return Sample.dzero(); }
