// A tuple has a derivative only if all its elements have one.
[Differentiable] Tuple<float, int> counted(float x) { return makeTuple(x * x, 3); }

[Differentiable]
float returned(float x) {
    let pair = counted(x); // warning L4012
    return pair._0 * pair._1;
}

[Differentiable]
float made(float x) {
    let pair = makeTuple(x * x, 3); // warning L4012
    Tuple<float, int> other = { x, 2 }; // warning L4012
    return pair._0 * other._0;
}

[Differentiable]
float kept(float x) {
    let floats = makeTuple(x * x, 3.0);
    let detached = makeTuple(detach(x), 3);
    let tested = counted(x);
    return floats._0 * detached._0 * (tested._0 > 1.0 ? tested._1 : 2);
}
