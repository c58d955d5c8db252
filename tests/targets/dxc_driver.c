// Compiles HLSL with the dxcompiler.dll that its argument names. Each line of input is `FILE ENTRY PROFILE`.
#include <stdio.h>
#include <string.h>
#include <windows.h>

// DXC's header is not packaged, so its COM methods are called by their places in the tables.
#define METHOD(object, place, result, ...) ((result(*)(__VA_ARGS__))(*(void***)(object))[place])

static const GUID compilerClass = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID compilerInterface = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID resultInterface = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

int wmain(int count, wchar_t** words) {
    static char text[1 << 24];
    HMODULE library = count > 1 ? LoadLibraryW(words[1]) : NULL;
    void* compiler = NULL;
    if (library == NULL) return fputs("cannot load the library\n", stderr), 1;
    ((HRESULT(*)(const GUID*, const GUID*, void**))GetProcAddress(library, "DxcCreateInstance"))(&compilerClass, &compilerInterface, &compiler);

    wchar_t path[256], entry[256], profile[256];
    while (wscanf(L"%255ls %255ls %255ls", path, entry, profile) == 3) {
        FILE* file = _wfopen(path, L"rb");
        struct { const void* bytes; SIZE_T size; UINT encoding; } source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
        fclose(file);
        const wchar_t* arguments[] = {L"-T", profile, L"-HV", L"2021", L"-enable-16bit-types", L"-no-warnings", L"-E", entry};
        void *result = NULL, *errors = NULL;
        HRESULT status = E_FAIL;
        METHOD(compiler, 3, HRESULT, void*, void*, const wchar_t**, UINT32, void*, const GUID*, void**)(compiler, &source, arguments, profile[0] == L'l' ? 6 : 8, NULL, &resultInterface, &result);
        METHOD(result, 3, HRESULT, void*, HRESULT*)(result, &status);
        METHOD(result, 5, HRESULT, void*, void**)(result, &errors);
        const char* message = SUCCEEDED(status) ? "" : METHOD(errors, 3, const char*, void*)(errors);
        fputs(SUCCEEDED(status) ? "result: " : "result: DXC: ", stdout);
        for (size_t at = 0; message[at] != 0 && at < 200; ++at) putchar(message[at] < ' ' ? ' ' : message[at]);
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
