// Statements and expressions that slangc reads in another way than C++ does.
int twice(int x) { return 2 * x; }

void product(int a) { a * twice(3); } // error E20001 E30060 E30102
void comparison(int a) { a < 2; } // error E20009
void empty() { int a = (); } // error E20005
void comma(int a) { a = (1, 2,); } // error E20001
void start() { for (return; ; ) { } } // error E20001
void counted() { $for (i in Span(2)) { } } // error E20004
void text() { printf("\x1234"); } // error E10009
void condition(int a) {
    if (a = 1) { } // error E30057
    while (a = 0) { } // error E30057
    if ((a = 1)) { }
}
void marked() { [unroll]; } // error E31002
void list(int a) { a = ({ 1 }); } // error E30019
void lengths() { int grid[2, 3]; } // error E39999
void cast(float a) { a = (const int)a; } // error E20018
int result() { __return_val = 1; return 0; } // error E38104
void words() {
    spirv_asm { OpCapability Teleport; }; // error E29107
    spirv_asm { OpUndef; }; // error E29112
}
void masked(int a) { a & 1; } // error E20001
void lone(int a) { else a = 1; } // error E30015
void open() { vector<float 3> v; } // error E20009
void sized() { int size = sizeof(); } // error E20002
