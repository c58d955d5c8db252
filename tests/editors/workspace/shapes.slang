import shaping;

interface IShape
{
    float area();
}

struct Disc : IShape
{
    /// From the centre to the rim.
    float radius;
    float area() { return 3.0 * radius * radius; }
}

float paint(Disc disc, float coats)
{
    let needed = disc.area() * softplus(coats);
#if 0
    needed = 0;
#endif
    return needed;
}

float twice(Disc disc)
{
    return paint(disc,2.0);
}
