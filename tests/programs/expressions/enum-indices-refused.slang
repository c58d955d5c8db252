// A structured buffer takes only an enum whose underlying type is `int`.
enum Plain { First };
enum Slot : uint { First };
StructuredBuffer<float> values;
Buffer<float> texels;

float allowed(Slot slot) { return values[Plain.First] + values[uint(slot)] + texels[slot]; }
float refused(Slot slot) { return values[slot]; } // error E30019
