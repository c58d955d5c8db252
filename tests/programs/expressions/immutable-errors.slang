// What cannot be written to, and what cannot be passed without its qualifier.
func modern(x : float, out y : float, float z) {
    x = 1; // error E30011
    y = 1;
    z = 1;
}
struct Fixed {
    const int id;
    __init(float seed) { id = 1; } // error E30011
    property half_ : int { get { return id; } set(value) { value = 2; } } // error E30011
}
void caught() { do { } catch (int code) { code = 0; } } // error E30011
void swizzled(float3 v, int i) {
    v.zy[i] = 1; // error E40012
    v.zy[1] = v.zy[i];
    $for (k in Range(2)) v.zy[k] = 0;
}

globallycoherent RWTexture2D<float> shared_;
readonly RWTexture2D<float> source;
void plain(RWTexture2D<float> image) { }
void reading(readonly RWTexture2D<float> image) { }
void qualified(readonly int count) { } // error E31206
void passes() {
    plain(shared_); // error E30048
    plain(source); // error E30048
    reading(source);
}
