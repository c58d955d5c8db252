// A `>` ends generic arguments even inside parentheses.
int twice<let N : int>() { return 2 * N; }
int fine() { return twice<(8 / 2) + 1>(); }
int halved() { return twice<(8 >> 1)>(); } // error E20001
