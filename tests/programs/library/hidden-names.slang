// Names that slangc's library lacks are not declared here either.
void sized() { intptr_t2 pair; } // error E30015
void least() { WaveMultiPrefixMin(1, uint4(0)); } // error E30015
void helper() { __scanSum(1); } // error E30015
