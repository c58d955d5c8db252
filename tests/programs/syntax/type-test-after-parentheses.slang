// slangc reads the parentheses as a cast.
interface IShape {}
struct Square : IShape {}
bool isSquare(IShape shapes[2]) { return (shapes[0]) is Square; } // error E20001
