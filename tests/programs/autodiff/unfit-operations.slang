// `dzero` and `dadd` are made only for a struct that has no member of that name.
struct NotStatic : IDifferentiable {
    float x;
    [Differentiable] NotStatic dadd(NotStatic a, NotStatic b) { return a; } // error E38105
}
struct WrongResult : IDifferentiable {
    float x;
    static int dzero() { return 1; } // error E38106
}
struct Field : IDifferentiable {
    float x;
    int dadd; // error E38105
}
struct Fits : IDifferentiable {
    float x;
    [Differentiable] static Fits dzero() { return { 0 }; }
}
