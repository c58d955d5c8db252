[Differentiable] [PrimalSubstitute(square)] float same(float x) { return x; } // error L5009
[Differentiable] [PrimalSubstitute(same)] float square(float x) { return x * x; } // error L5009
[Differentiable] [PrimalSubstitute(alone)] float alone(float x) { return x; } // error L5009

[Differentiable] float last(float x) { return x; }
[Differentiable] [PrimalSubstitute(last)] float middle(float x) { return x; }
[Differentiable] [PrimalSubstitute(middle)] float first(float x) { return x; }
