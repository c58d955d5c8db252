// A texel buffer has no default element type, and a CoopVec made from one scalar has no derivative.
Buffer plain; // error E30408

[Differentiable]
float splat(float x) { return CoopVec<float, 2>(x)[0]; } // error E41022
