// A module's own names do not hide those that it imports or uses, though a use may leave only one meaning.
import _rival;

static const int DEPTH = 2;
static const int HIDDEN = 2;
static const int Mode = 3;
struct Tile { float area; static int corners() { return 4; } }
struct Size {}
namespace tools { typealias Index = int; }

int depth() { return DEPTH + HIDDEN; } // error E39999
void paint(Tile tile) {} // error E39999
void index(tools.Index at) {} // error E39999
int mode() { return Mode; } // error E39999
void chosen(Mode mode, Size size) {}
int members() { return Tile.count() + Tile.corners() + Size(); }
int local() { let DEPTH = 3; return DEPTH; }

namespace left { static const int SIDE = 0; namespace inner { int first() { return 1; } } }
namespace right { namespace inner { int second() { return 2; } } }
static const int SIDE = 1;
using namespace left;
using namespace right;
int side() { return SIDE; } // error E39999
int both() { return inner::first() + inner::second(); }

interface IWide { property int size { get; } }
interface ITall { property int size { get; } }
interface IWider : IWide { property int size { get; } }
int unrelated<T : IWide & ITall>(T shape) { return shape.size; } // error E39999
int refined<T : IWider>(T shape) { return shape.size; }

struct Slot<T> {}
extension<T> Slot<T> { static const int WIDTH = 1; static const int RANK = 1; }
extension<T : IFloat> Slot<T> { static const int WIDTH = 2; }
extension Slot<int> { static const int RANK = 2; }
int width() { return Slot<float>.WIDTH; } // error E39999
int[2] rank() { int plainWins[Slot<int>.RANK] = {}; return plainWins; }

void notImported() { unpackUnorm4x8(1); } // error E30015
void libraryHelper() { __lanesBelow(1); } // error E30015
