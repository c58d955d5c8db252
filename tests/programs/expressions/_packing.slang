uint packUnorm4x8(float4 colour) { return 0; }
float saturate(float value) { return value; }
uint packOwn(float4 colour) { return packUnorm4x8(colour); }
