struct Light {
    float intensity;
    private float secret;
    static float twice() { return 2 * intensity; } // error E30100
    void dim() { intensity = 0; } // error E30011
    [mutating] void reset() { intensity = 0; }
};

float use(Light light, const Light fixed, float3 color, int values[2]) {
    float a = intensty; // error E30015
    float b = light.intesity; // error E30027
    float c = light.secret; // error E30600
    float d = light->intensity; // error E30101
    float e = a[0]; // error E30013
    int f = values[2]; // warning E30029
    fixed.reset(); // error E30050
    color.xx = 1; // error E30011
    return color; // error E30019
}
