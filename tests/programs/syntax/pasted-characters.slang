void paste() {
    float x = 1; // error E10000
    float y = 2 − x; // error E10000 E20001
    float größe = x; // Letters of any script make names, and a comment may hold “anything”.
}
