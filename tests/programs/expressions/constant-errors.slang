// What slangc can and cannot use as a length, a generic argument, a case or an attribute's argument.
static const int2 tile = int2(4, 8);
static const float scale = 2;
static const int larger = max(2, 3);
static const int truncated = 2.5;
static const int counted[] = { 1, 2 };
static const int sized[2] = { 1, 2 };
extern static const int linked = 2;
int computed() { return 2; }

float byComponent[tile.x]; // error E39999
float byFloat[int(scale)]; // error E39999
float byCall[larger]; // error E39999
float byLiteral[truncated + int(-1.0)];
float byCounted[counted[1]];
float bySized[sized[1]]; // error E39999
float byText["two"]; // error E30019
[vk::binding(linked)] Texture2D late; // error E39999
[numthreads(tile.x, 1, 1)] void threads() { } // error E39999
[numthreads(linked, 1, 1)] void linkedThreads() { }

static const int fromFunction = computed(); // error E31226
Texture2D image;
static const Texture2D alias = image; // error E31226
static const float fromLibrary = sqrt(2.0);

enum Fixed { Wide = larger }; // error E39999
enum Linked { First = linked }; // error E39999
struct Scope<let N : int> { enum Inner { First = N }; }; // error E32003
struct Endless<let N : int> { static const int value = Endless<N + 1>.value; }; // error E39998
struct Counted { const int count = 2; float values[count]; };

void body<let N : int>(int choice) {
    let inferred = 2;
    float byLet[inferred]; // error E39999
    float byElement[sized[1]];
    float byCount[byElement.getCount()]; // error E39999
    float byCountOf[countof(byElement)];
    switch (choice) {
    case N: break; // error E39999
    case linked: break; // error E39999
    }
}
