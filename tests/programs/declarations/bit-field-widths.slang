struct Flags {
    int fits : 32;
    int tooWide : 40; // error E31300
    int computed : (8); // error E20001
    float real : 1.5; // error E20001
    int both : 2 : MARK; // error E31201
}
