static const int wide = 40;
struct Flags {
    int fits : (wide - 8);
    int tooWide : (wide); // error E31300
    int negative : (-1); // error E31300
    int unknown : (narrow); // error E30015
}
