// An unclosed generic function swallows what follows it, which then has its parameters in view.
void unclosed<T>() {
    namespace shapes { // error E30102
        interface IShape : IDifferentiable {}
        struct Disc : IShape { float radius; }
    }
}

// The cases of an unscoped enum are found with no arguments for its parameters.
[UnscopedEnum] enum Side<T> { Left }
int side() { return int(Left); }
