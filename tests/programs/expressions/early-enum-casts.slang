enum Side { Left, Right };

static let inferred = Side(1); // error E30019
static let nested = int((Side)1); // error E30019
static const Side written = Side(1);
static let named = Side.Right;

struct Hand
{
    var side = Side(1); // error E30019
}

Side local()
{
    let side = Side(1);
    return side;
}
