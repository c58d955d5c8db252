// A static member that has no derivative gives a struct a `Differential` of its own, as it does in slangc.
struct Counted : IDifferentiable { static const uint size = 2; float data[size]; };
struct Scaled : IDifferentiable { static float scale = 2; float value; };

void convert(Counted.Differential counted, Scaled.Differential scaled)
{
    Counted one = counted; // error E30019
    Scaled other = scaled;
}
