// What the formatter makes of code, and what it leaves alone.
#include "format/format.h"

#include <gtest/gtest.h>

namespace slanglens::format {
namespace {

Style styleOf(const std::string& settings) {
    return parseStyle(settings, [] { return Style(); }).value();
}

/// The keys change the plain style, unless they name another.
std::string formatted(const std::string& text, std::string settings = "") {
    if (settings.find("BasedOnStyle") == std::string::npos) {
        const bool isFlow = settings.starts_with('{');
        settings.insert(isFlow ? 1 : 0,
                        isFlow ? "BasedOnStyle: InheritParentConfig, " : "BasedOnStyle: InheritParentConfig\n");
    }
    const Style style = styleOf(settings);
    std::string result = applyEdits(text, formatFile(text, style).edits);
    EXPECT_TRUE(formatFile(result, style).edits.empty()) << "a second run changes:\n" << result;
    return result;
}

TEST(Format, LeavesSlangSyntaxAsItIs) {
    const std::string text = R"([[vk::binding(0, 1)]] RWStructuredBuffer<Pair<A<B>>> items;
#define TWICE(x) \
      x;   x
struct Out {
    float4 p : SV_Position;
    property w : float { get { return p.w; } }
    Out operator+(Out other) { return other; }
};

__generic<each T>
[Differentiable]
func f(no_diff x: int, expand each T rest) -> int
    where T : IFoo
{
    int* p = &x;
    let g = (int y) => -y * *p;
    if (x < 1 && x > -2)
        for (;;)
            break;
    else if (x > 0)
        return (int)1.5;
    else
        x = x > 0 ? a[x++] : sum<float, 4>(x);
    do
        x--;
    while (x > 0);
    switch (x) {
    case 1: break;
    default:
        // Nothing else is known.
        return 0;
    }
    return spirv_asm {
        %a:$$int = OpIAdd $x $x;
    };
}
)";
    EXPECT_EQ(formatted(text), text);
}

TEST(Format, SpacesAndIndents) {
    EXPECT_EQ(formatted("void  f ( int a,int b ){a=b*-1;if(a<b){\nb ++ ;}\n\n\n\n\nfoo(a,\nb);\n}"),
              "void f(int a, int b) {\n    a = b * -1;\n    if (a < b) {\n        b++;\n    }\n\n\n    foo(a,\n        "
              "b);\n}");
    EXPECT_EQ(formatted("int a = - - b;\nA<B<C> > c;\n"), "int a = - -b;\nA<B<C> > c;\n");
    EXPECT_EQ(formatted("void f()\n{\n/* a\n * b\n */\ng();\n}\n"),
              "void f()\n{\n    /* a\n     * b\n     */\n    g();\n}\n");
}

TEST(Format, FollowsTheSettings) {
    const std::string text = "void f() {\nif (a) {\nb();\n} else {\nc();\n}\n}\n";
    EXPECT_EQ(formatted(text, "BreakBeforeBraces: Allman\nUseTab: Always"),
              "void f()\n{\n\tif (a)\n\t{\n\t\tb();\n\t}\n\telse\n\t{\n\t\tc();\n\t}\n}\n");
    EXPECT_EQ(
        formatted("void f()\n{\nb();\n}\n", "---\nLanguage: Java\nIndentWidth: 8\n---\nBasedOnStyle: LLVM # two\n"),
        "void f() {\n  b();\n}\n");
    EXPECT_EQ(formatted("int a = call(first + 1, second * 2, third);\n", "ColumnLimit: 36"),
              "int a = call(first + 1, second * 2,\n             third);\n");
    EXPECT_EQ(formatted(text, "DisableFormat: true"), text);
}

TEST(Format, ReadsSettingsAsPeopleWriteThem) {
    EXPECT_EQ(styleOf("BasedOnStyle: microsoft").columnLimit, 120U);
    EXPECT_FALSE(styleOf("DisableFormat: FALSE").isDisabled);
    const Style style = styleOf(
        "BasedOnStyle: Microsoft\r\nRawStringFormats:\r\n  - Language: Cpp\r\n    BasedOnStyle: google\r\n"
        "TabWidth: 3\r\n");
    EXPECT_EQ(style.columnLimit, 120U);
    EXPECT_EQ(style.tabWidth, 3U);
}

TEST(Format, ReadsYamlWithTheDefaultsOfClangFormat) {
    const Style style =
        styleOf("\"IndentWidth\": &wide 6 # a, b: c\nTabWidth: *wide\nCommentPragmas: |\n  ColumnLimit: 9\n");
    EXPECT_EQ(style.tabWidth, 6U);
    EXPECT_EQ(style.columnLimit, 80U);
    EXPECT_EQ(style.breaksBeforeFunctionBrace, false);
    EXPECT_EQ(styleOf("").indentWidth, 2U);
    EXPECT_EQ(styleOf("IndentWidth: 3\n---\nLanguage: CSharp\nBasedOnStyle: WebKit\n").indentWidth, 4U);
    EXPECT_EQ(styleOf("BasedOnStyle: Microsoft\nBraceWrapping: {AfterFunction: false}").breaksBeforeFunctionBrace,
              false);
    EXPECT_EQ(styleOf("BraceWrapping: {AfterFunction: true}").breaksBeforeFunctionBrace, false);
    EXPECT_TRUE(styleOf("SpacesInParens: Custom\nSpacesInParensOptions:\n  Other: true").spacesInParentheses);
    EXPECT_EQ(styleOf("TabWidth: 3\n---\n,").tabWidth, 3U);
    EXPECT_FALSE(parseStyle("Language: Java", {}));
    for (const char* broken : {"IndentWidth: wide", "BasedOnStyle: Mine", "A: [1", "text"})
        EXPECT_THROW(styleOf(broken), StyleError) << broken;
}

TEST(Format, KeepsTheArgumentsThatBecomeStrings) {
    const std::string macros =
        "#define TEXT(x) #x\n#define SAY(x) print(TEXT(x))\n#define WITH(m, x) m(x)\n#define ID(x) x\n";
    EXPECT_EQ(formatted(macros + "int  a=SAY(b+c  *d)+WITH(TEXT,1+2)+ID(1+2);\n", "ColumnLimit: 60"),
              macros + "int a = SAY(b+c  *d) + WITH(TEXT,1+2) + ID(1 + 2);\n");
}

TEST(Format, JoinsAStatementThatFits) {
    const std::string table = "int t[] = {\n    1, 2,\n    3, 4\n};\nint u = f(1, // one\n          2);\n";
    EXPECT_EQ(formatted("int a =\n    f(1,\n      2);\n" + table, "ColumnLimit: 40"), "int a = f(1, 2);\n" + table);
    EXPECT_EQ(formatted("int a =\n    1;\n"), "int a =\n    1;\n");
}

TEST(Format, BreaksListsAsTheSettingsSay) {
    const std::string text = "void f() {\n    call(first + 1, second * 2, third);\n}\n";
    const auto body = [&](const std::string& settings) {
        const std::string result = formatted(text, "ColumnLimit: 36\n" + settings);
        return result.substr(11, result.size() - 13);
    };
    EXPECT_EQ(body("BinPackArguments: false"), "    call(first + 1,\n         second * 2,\n         third);\n");
    EXPECT_EQ(body("AlignAfterOpenBracket: BlockIndent"), "    call(\n        first + 1, second * 2, third\n    );\n");
    EXPECT_EQ(body("AlignAfterOpenBracket: AlwaysBreak\nBinPackArguments: false"),
              "    call(\n        first + 1,\n        second * 2,\n        third);\n");
    EXPECT_EQ(body("AlignAfterOpenBracket: DontAlign"), "    call(first + 1, second * 2,\n        third);\n");
    EXPECT_EQ(formatted("int a = b +\n        c;\n", "BreakBeforeBinaryOperators: NonAssignment"),
              "int a = b\n        + c;\n");
}

TEST(Format, OpensWhatMayNotBeShort) {
    const std::string text = "struct S {\n  int g() { return 1; }\n}\nvoid f() { if (a) return; }\n";
    EXPECT_EQ(formatted(text, "BasedOnStyle: Google"), text);
    EXPECT_EQ(formatted(text, "BasedOnStyle: Chromium"),
              "struct S {\n  int g() { return 1; }\n}\nvoid f() {\n  if (a)\n    return;\n}\n");
    EXPECT_EQ(formatted("void f() {\n  switch (a) {\n  case 1: g(); break;\n  }\n}\n", "BasedOnStyle: LLVM"),
              "void f() {\n  switch (a) {\n  case 1:\n    g();\n    break;\n  }\n}\n");
}

TEST(Format, AlignsNeighbours) {
    const std::string text = "int a = 1; // x\nfloat3 longer = 2; // y\n\nint c = 3;   // z\n";
    EXPECT_EQ(
        formatted(text, "AlignConsecutiveAssignments:\n  Enabled: true\nAlignConsecutiveDeclarations: Consecutive"),
        "int    a      = 1; // x\nfloat3 longer = 2; // y\n\nint c = 3;   // z\n");
    EXPECT_EQ(formatted(text, "AlignTrailingComments: true"),
              "int a = 1;         // x\nfloat3 longer = 2; // y\n\nint c = 3; // z\n");
}

TEST(Format, SpacesAsTheSettingsSay) {
    EXPECT_EQ(
        formatted("A<B> a = {f(!b[1]), g()};\n",
                  "{SpacesInParentheses: true, SpacesInSquareBrackets: true, SpacesInAngles: Always, "
                  "SpaceAfterLogicalNot: true, "
                  "Cpp11BracedListStyle: false, SpaceBeforeParens: Always, SpaceBeforeAssignmentOperators: false}"),
        "A< B > a= { f ( ! b[ 1 ] ), g () };\n");
    EXPECT_EQ(
        formatted("void f() {\ng();\n}\n", "Language: CSharp\nIndentWidth: 3\n---\nLanguage: Cpp\nIndentWidth: 5"),
        "void f() {\n   g();\n}\n");
}

TEST(Format, KeepsLineEndingsAndMarks) {
    EXPECT_EQ(formatted("\xEF\xBB\xBFvoid f() {a;b;\r\n}  \r\n"),
              "\xEF\xBB\xBFvoid f() {\r\n    a;\r\n    b;\r\n}\r\n");
}

TEST(Format, StartsEachBranchOfAConditionalAlike) {
    const std::string text = "#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n    g();\n}\n";
    EXPECT_EQ(formatted(text), text);
}

TEST(Format, LeavesAloneWhatIsOffOrBroken) {
    EXPECT_EQ(formatted("// clang-format off\nint  a;\n// clang-format on\nint  b;"),
              "// clang-format off\nint  a;\n// clang-format on\nint b;");
    EXPECT_EQ(formatted("int a;# b\n"), "int a;# b\n");
    const Result result = formatFile("int  a = (1;", {});
    EXPECT_TRUE(result.edits.empty());
    EXPECT_EQ(result.brokenAt, 9U);
}

TEST(Format, TouchesOnlyWhatIsAskedFor) {
    const std::string text = "void f() {\na=1;\nb=2;\nfor(i=0;;) c=3;\n}\n";
    const auto after = [&](const char* part) {
        return static_cast<uint32_t>(text.find(part) + std::string_view(part).size());
    };
    const std::string onlySecond = "void f() {\na=1;\n    b = 2;\nfor(i=0;;) c=3;\n}\n";
    EXPECT_EQ(applyEdits(text, formatEndedStatement(text, {}, after("2;")).edits), onlySecond);
    EXPECT_EQ(applyEdits(text, formatRange(text, {}, after("b"), after("b=")).edits), onlySecond);
    EXPECT_TRUE(formatEndedStatement(text, {}, after("0;")).edits.empty());
    EXPECT_EQ(applyEdits(text, formatEndedStatement(text, {}, after("}")).edits), formatted(text));
}

}  // namespace
}  // namespace slanglens::format
