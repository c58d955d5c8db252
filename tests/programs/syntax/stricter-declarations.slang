// Declarations that look like C++ or another language, and that slangc cannot parse.
struct Outer { struct Inner { int depth; } } // error E20001
enum Side { Left } enum Face { Front }; // error E20001
struct Spaced { int depth; }
struct Closed { int depth; }; struct Next { int depth; };
struct Elaborated variable; // error E20001
enum struct Scoped { One }; // error E20001
class Holder<T> { }; // error E20001
typedef int First, Second; // error E20001
typedef int Loose typedef Loose Looser
float; // error E39999
(int, float) both(); // error E20003
[ForceInline]; // error E31002
internal namespace Hidden { } // error E36005
public import core; // error E31201
import core;

func late() -> int throws int { return 1; } // error E20001
func marked() -> float4 : SV_Target { return 1; } // error E20001
void named(count : int) { } // error E30015
func untyped(count) { } // error E30621
void reads(const float* values) { } // error E20017
__generic<T> void twice<U>() { } // error E30102
__generic<T> static const int perType = 1; // error E30102
struct Plain<T> { void only() where T : IFloat { } }; // error E20001
extension<T = int> Plain<T> { } // error E20104
struct point { float x; };
void place(point where_) { } // error E30015

struct Annotated {
    float4 color : COLOR < string label = "tint"; >;
    nointerpolation [[vk::location(3)]] uint index;
    centroid [vk::location(4)] float weight;
    float odd : MARK(1); // error E20001
};
Texture2D unplaced : register; // error E20001
Texture2D capital : register(T0); // error E31222
highp float precise_;
semantic Custom { get : int; }
vector<float, 3,> trailing;

#define BROKEN int 3; // error E20001
BROKEN
#define TWO(a, b) a
#define CALLS_TWO TWO(1) // error E15501
CALLS_TWO
#if 1 ? 2 : 3 // error E15103
#endif
