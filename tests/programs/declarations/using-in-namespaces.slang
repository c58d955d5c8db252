// A `using` serves the block that it is written in. The last block of a namespace also shows it to the outside.
namespace units { static const float metre = 1; }
namespace scene {
    using namespace units;
    float width() { return metre; }
    namespace inner { float depth() { return metre; } }
}
namespace scene {
    float height() { return metre; } // error E30015
}
namespace viewer {
    using namespace scene;
    float reach() { return width(); }
    float step() { return metre; } // error E30015
}
float reopened() { return scene.metre; } // error E30027
float last() { return viewer.width(); }
