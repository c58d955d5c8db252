// Code cannot redefine the library's attributes, nor use those that only the library can honour.
attribute_syntax [shader];
[shader] void stageless() {} // error E31001

[__type(Texture)] struct Picture {} // error E31002
[__op(Sin)] float sine(float x); // error E31002
