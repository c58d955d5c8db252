// It has an error, unless the profile `shadow` is in use.
static const int passCount = SHADOW_PASSES;
