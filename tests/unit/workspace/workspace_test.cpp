// Finding modules and owners, and what an edit costs.
#include "workspace/workspace.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <random>

#include "sema/activity.h"
#include "sema/header.h"

namespace slanglens::workspace {
namespace {

class Project final : public Host {
public:
    explicit Project(std::initializer_list<std::pair<const std::string, std::string>> initial) : files(initial) {}
    explicit Project(const std::map<std::string, std::string>& initial) : files(initial) {}

    std::string canonical(const std::string& path) override {
        return std::filesystem::path(path).lexically_normal().generic_string();
    }
    bool exists(const std::string& path) override { return files.contains(canonical(path)); }
    std::optional<std::string> read(const std::string& path) override {
        return exists(path) ? std::optional(files.at(path)) : std::nullopt;
    }
    FileOptions optionsFor(const std::string& /*path*/) override { return options; }
    std::vector<std::string> findBySuffix(const std::string& /*from*/, const std::string& suffix) override {
        std::vector<std::string> paths = searchesEverywhere ? allPaths() : std::vector<std::string>();
        std::erase_if(paths, [&](const std::string& path) { return !path.ends_with("/" + suffix); });
        return paths;
    }
    std::vector<FileList> workspaceFiles(const std::string& /*path*/) override {
        return {std::make_shared<const std::vector<std::string>>(allPaths())};
    }
    std::vector<std::string> allPaths() const {
        std::vector<std::string> paths;
        for (const auto& [path, text] : files) paths.push_back(path);
        return paths;
    }

    /// Each diagnostic as `file:line code`.
    std::string check(const std::string& path) {
        std::string text;
        const Diagnostics diagnostics = workspace.diagnosticsOf(*workspace.moduleOf(path));
        for (const Diagnostic& diagnostic : diagnostics.items()) {
            const FileRange where = workspace.sources().resolve(diagnostic.range);
            const SourceFile& file = workspace.sources().file(where.file);
            text += fmt::format("{}{}:{} {}", text.empty() ? "" : ", ", file.path(),
                                file.lineColumn(where.begin).line + 1, diagnostic.kind->code);
        }
        return text;
    }

    void write(const std::string& path, const std::string& text) {
        files[path] = text;
        workspace.fileChanged(path);
    }

    /// How many bodies the edit makes `root` and its imports check again.
    uint64_t costOf(const std::string& path, const std::string& text, const std::string& root) {
        const auto checkAll = [&] {
            for (sema::Module* module : workspace.closureOf(*workspace.moduleOf(root)))
                workspace.diagnosticsOf(*module);
        };
        checkAll();
        const uint64_t before = workspace.program().bodiesChecked;
        write(path, text);
        checkAll();
        return workspace.program().bodiesChecked - before;
    }

    std::map<std::string, std::string> files;
    FileOptions options;
    bool searchesEverywhere = true;
    Workspace workspace{*this};
};

TEST(Imports, ThatOnlyTheRootsFolderHasDoNotDependOnTheOrderOfLoading) {
    const auto rootFor = [](const char* member) {
        return fmt::format("import outer;\nfloat f() {{ return value().{}; }}", member);
    };
    const auto configFor = [](const char* member) { return fmt::format("struct Config {{ float {}; }}", member); };
    std::vector<std::string> order{"/a/main.slang", "/b/main.slang", "/lib/inner.slang"};
    do {
        Project project({{"/lib/inner.slang", "__exported import config;\nConfig value() { return {}; }"},
                         {"/lib/outer.slang", "__exported import inner;"},
                         {"/a/config.slang", configFor("a")},
                         {"/a/main.slang", rootFor("a")},
                         {"/b/config.slang", configFor("b")},
                         {"/b/main.slang", rootFor("b")}});
        project.searchesEverywhere = false;
        project.options.searchPaths = {"/lib"};
        for (const std::string& path : order) {
            const std::string found = project.check(path);
            EXPECT_EQ(found.substr(0, found.find(' ')), path == "/lib/inner.slang" ? path + ":1" : "") << order[0];
        }
        for (const char* folder : {"/a", "/b"}) {
            const auto modules =
                project.workspace.closureOf(*project.workspace.moduleOf(folder + std::string("/main.slang")));
            EXPECT_EQ(modules.front(), project.workspace.moduleOf(folder + std::string("/config.slang")));
        }
    } while (std::ranges::next_permutation(order).found);
}

TEST(Edits, CheckOnlyTheBodiesThatChanged) {
    Project project({{"/lib.slang", "int a() { return 1; }\nint b() { return 2; }"},
                     {"/main.slang", "import lib;\nint c() { return a(); }"}});
    EXPECT_EQ(project.check("/main.slang"), "");
    EXPECT_EQ(project.costOf("/lib.slang", "int a() { return 1 + 1; }\nint b() { return 2; }", "/main.slang"), 1U);
    EXPECT_EQ(
        project.costOf("/lib.slang", "// Two.\n\nint a() { return 1+1; }\n\nint b() { return 2; }", "/main.slang"), 0U);
    EXPECT_EQ(project.costOf("/lib.slang", "int a(int x = 0) { return 2; }\nint b() { return 2; }", "/main.slang"), 3U);
}

TEST(Edits, KeepTheBodiesOfALargeModuleOnlyOnceTheyReachIt) {
    std::string large = "import lib;\n";
    for (int index = 0; index < 2500; ++index) large += fmt::format("void f{}() {{ }}\n", index);
    Project project(
        {{"/lib.slang", "static int a = 1; void b() { }"}, {"/large.slang", large}, {"/other.slang", "void c() { }"}});
    EXPECT_EQ(project.check("/large.slang") + project.check("/other.slang"), "");
    EXPECT_EQ(project.costOf("/other.slang", "void c() { return; }", "/large.slang"), 0U);
    EXPECT_EQ(project.costOf("/lib.slang", "static int a = 1; void b() { a = 2; }", "/large.slang"), 2501U);
    EXPECT_EQ(project.costOf("/lib.slang", "static int a = 1; void b() { a = 3; }", "/large.slang"), 1U);
}

TEST(Edits, MoveTheDiagnosticsThatTheyKeep) {
    Project project({{"/a.slang", "void f() { }\nvoid g() { missing; }\nMissing h;"}});
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:2 E30015, /a.slang:3 E30015");
    EXPECT_EQ(project.costOf("/a.slang", "void f() {\nint x;\n}\nvoid g() { missing; }\nMissing h;", "/a.slang"), 1U);
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:4 E30015, /a.slang:5 E30015");
}

TEST(Edits, ReachBodiesThroughMacros) {
    Project project(
        {{"/n.h", "#define N 1"}, {"/a.slang", "#include \"n.h\"\nint f() { return N; }\nint g() { return 0; }"}});
    EXPECT_EQ(project.check("/a.slang"), "");
    EXPECT_EQ(project.costOf("/n.h", "#define N oops", "/a.slang"), 1U);
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:2 E30015");
}

TEST(Edits, EndWhereAFreshStartDoes) {
    const std::string whole =
        "import lib;\nstruct S : IDifferentiable {\n    float v;\n    [Differentiable] float f(float x) {\n        if "
        "(x > 0) { return g(x); }\n        return v;\n    }\n}\nint h() { return 1; }\n";
    const size_t tail = whole.find("        return v");
    Project project({{"/lib.slang", "float g(float x) { return x; }"}, {"/a.slang", ""}});
    for (size_t length = 0; length <= tail; length += 7) {
        project.write("/a.slang", whole.substr(0, length) + "\n" + whole.substr(tail));
        EXPECT_EQ(project.check("/a.slang"), Project(project.files).check("/a.slang")) << project.files["/a.slang"];
    }
}

TEST(Edits, ChangeTheOwnerWhenTheyUncoverAnInclude) {
    Project project(
        {{"/n.h", "int g() { return f(); }"}, {"/a.slang", "int f() { return 1; }\n/*\n#include \"n.h\"\n//*/"}});
    EXPECT_EQ(project.check("/n.h"), "/n.h:1 E30015");
    project.write("/a.slang", "int f() { return 1; }\n\n#include \"n.h\"\n//*/");
    EXPECT_EQ(project.check("/n.h"), "");
}

TEST(Edits, KeepTheTableOfLines) {
    const std::vector<std::string> pieces{"", "a", "\n", "\r", "\r\n", "b\n\nc", std::string(1, '\0')};
    std::mt19937 random(1);
    SourceFile file("", "one\r\ntwo\n", SegmentId::None);
    for (int step = 0; step < 2000; ++step) {
        const auto begin = static_cast<uint32_t>(random() % (file.text().size() + 1));
        const auto end = static_cast<uint32_t>(std::min<size_t>(begin + random() % 4, file.text().size()));
        file.replace(begin, end, pieces[random() % pieces.size()]);
        const SourceFile fresh("", file.text(), SegmentId::None);
        ASSERT_EQ(file.lineCount(), fresh.lineCount()) << step;
        for (uint32_t line = 0; line < fresh.lineCount(); ++line)
            ASSERT_EQ(file.lineStart(line), fresh.lineStart(line)) << step;
    }
}

TEST(Trimming, FreesOldModulesAndLosesNoAnswer) {
    std::string large = "#include \"n.h\"\n";
    for (int index = 0; index < 10'000; ++index) large += fmt::format("void f{}() {{ }}\n", index);
    Project project({{"/n.h", "void g() { f1(); missing; }"},
                     {"/large.slang", large},
                     {"/lib.slang", "void a() { }"},
                     {"/open.slang", "import lib;\nvoid b() { a(); }"},
                     {"/last.slang", "void c() { }"}});
    EXPECT_EQ(project.check("/open.slang"), "");
    EXPECT_EQ(project.check("/n.h"), "/n.h:1 E30015");
    EXPECT_EQ(project.check("/last.slang"), "");
    project.workspace.trim({"/open.slang"});
    EXPECT_EQ(project.workspace.loadedModules().size(), 3U);
    EXPECT_EQ(project.workspace.findFile("/large.slang"), FileId::None);
    EXPECT_EQ(project.costOf("/lib.slang", "void a() { return; }", "/open.slang"), 1U);
    EXPECT_EQ(project.check("/n.h"), "/n.h:1 E30015");

    project.check("/last.slang");
    project.workspace.trim({});
    project.write("/large.slang", "int missing;\n" + large);
    EXPECT_EQ(project.check("/n.h").find("E30015"), std::string::npos);
}

TEST(Library, SuggestsANameThatNothingHasLoaded) {
    Project project({{"/a.slang", "float3 f(float3 v) { return normalise(v); }"}});
    const Diagnostics found = project.workspace.diagnosticsOf(*project.workspace.moduleOf("/a.slang"));
    ASSERT_EQ(found.size(), 1U);
    EXPECT_TRUE(found.items()[0].message.ends_with("did you mean 'normalize'?")) << found.items()[0].message;
}

TEST(Suggestions, KeepTheCaseOfTheFirstLetter) {
    Project project({{"/a.slang", "struct Params { int n; };\nParams params;\nint f() { return parms.n; }"}});
    const Diagnostics found = project.workspace.diagnosticsOf(*project.workspace.moduleOf("/a.slang"));
    EXPECT_TRUE(found.items().back().message.ends_with("did you mean 'params'?")) << found.items().back().message;
}

TEST(Imports, FollowFilesThatComeAndGo) {
    Project project({{"/a.slang", "import shading.my_lib;\nint f() { return g(); }"}});
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:1 E00001");
    project.write("/vendor/shading/my-lib.slang", "int g() { return 1; }");
    EXPECT_EQ(project.check("/a.slang"), "");
    project.write("/other/shading/my-lib.slang", "int g() { return 2; }");
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:1 L1101");
    project.options.searchPaths = {"/vendor"};
    project.workspace.reset();
    EXPECT_EQ(project.check("/a.slang"), "");
    project.files.erase("/vendor/shading/my-lib.slang");
    project.write("/other/shading/my-lib.slang", "");
    project.workspace.fileChanged("/vendor/shading/my-lib.slang");
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:2 E30015");
}

TEST(Imports, DoNotRepeatAnotherModulesErrors) {
    Project project({{"/a.slang", "import b;"}, {"/b.slang", "import c;"}, {"/c.slang", "void f() { x; y; }"}});
    EXPECT_EQ(project.check("/a.slang"), "");
    EXPECT_NE(project.check("/c.slang").find("E30015"), std::string::npos);
}

TEST(Imports, ReportACycleInEachOfItsModules) {
    Project project({{"/a.slang", "import b;"}, {"/b.slang", "\nimport a;"}, {"/self.slang", "import self;"}});
    EXPECT_EQ(project.check("/a.slang"), "/a.slang:1 E38200");
    EXPECT_EQ(project.check("/b.slang"), "/b.slang:2 E38200");
    EXPECT_EQ(project.check("/self.slang"), "/self.slang:1 E38200");
    project.write("/a.slang", "");
    EXPECT_EQ(project.check("/b.slang"), "");
}

TEST(Owners, AnalyseAPartThroughItsModule) {
    Project project({{"/scene.slang", "module scene;\n__include parts.lights;\nint count() { return 1; }"},
                     {"/parts/lights.slang", "implementing scene;\nint f() { return count(); }"},
                     {"/parts/new.slang", "implementing scene;\nint g() { return f(); }"}});
    EXPECT_EQ(project.check("/parts/lights.slang"), "");
    EXPECT_EQ(project.workspace.moduleOf("/parts/../parts/lights.slang"), project.workspace.moduleOf("/scene.slang"));
    EXPECT_EQ(project.check("/parts/new.slang"), "/parts/new.slang:1 L1102");
    project.write("/scene.slang", project.files["/scene.slang"] + "\n__include parts.new;");
    EXPECT_EQ(project.check("/parts/new.slang"), "");
}

TEST(Owners, AnalyseAHeaderThroughItsIncluder) {
    Project project({{"/inner.slangh", "Real f();"},
                     {"/outer.slangh", "#include \"inner.slangh\""},
                     {"/z.slang", "typedef float Real;\n#include \"outer.slangh\""}});
    EXPECT_EQ(project.check("/inner.slangh"), "");
    project.write("/z.slang", "");
    EXPECT_EQ(project.check("/inner.slangh"), "/inner.slangh:1 E30015");
}

TEST(Owners, NoticeAChangeThatWasReadBeforeItWasReported) {
    for (const char* later : {"import piece;\n\n\n\n", "import piece;\n\n\n\nint more;"}) {
        Project project({{"/whole.slang", "static const int size = 1;\n#include \"piece.slang\""},
                         {"/piece.slang", "int g() { return size; }"},
                         {"/other.slang", ""}});
        EXPECT_EQ(project.check("/piece.slang"), "");
        project.files["/other.slang"] = "import piece;\n\n\n\n";
        project.check("/other.slang");
        project.write("/other.slang", later);
        EXPECT_EQ(project.workspace.takeReassignedKeys().size(), 1U);
        EXPECT_EQ(project.check("/piece.slang"), "/piece.slang:1 E30015");
    }
}

TEST(Activity, SaysWhatReachesAVariable) {
    Project project({{"/a.slang",
                      "[Differentiable] float f(float x, float y, out float z) {\nfloat a = x * 2; float b = "
                      "detach(y); z = a + b; int i = 1; return y + i; }"}});
    std::map<std::string, std::string> found;
    for (const sema::VariableActivity& use :
         sema::activityOf(sema::membersOf(project.workspace.moduleOf("/a.slang")->root)[0])) {
        if (found.contains(use.variable->name.str())) continue;
        found[use.variable->name.str()] = use.isActive ? use.inputs.at(0) + " to " + use.outputs.at(0) : use.whyZero;
    }
    EXPECT_EQ(found["a"], "x to z");
    EXPECT_EQ(found["y"], "y to the result");
    EXPECT_EQ(found["b"], "'detach' stops it");
    EXPECT_EQ(found["i"], "its type has no derivative");
}

TEST(Diagnostics, OfSeveralFilesDoNotDependOnWhichWasReadFirst) {
    for (const char* first : {"/a.slang", "/b.slang"}) {
        Project project({{"/a.slang", "Missing a;"},
                         {"/b.slang", "Missing b;"},
                         {"/main.slang", "#include \"a.slang\"\n#include \"b.slang\"\n"},
                         {"/other.slang", fmt::format("#include \"{}\"\n", first)}});
        project.check("/other.slang");
        EXPECT_EQ(project.check("/main.slang"), "/a.slang:1 E30015, /b.slang:1 E30015");
    }
}

TEST(Diagnostics, AtOnePlaceDoNotDependOnWhatWasAskedFirst) {
    const std::string library =
        "interface ILookup { __subscript(int at) -> float { get; } }\n"
        "struct Table : ILookup { __subscript(int at) { get { } } }\n";
    for (const bool asksForMember : {false, true}) {
        Project project({{"/lib.slang", library}});
        sema::Decl* table = sema::membersOf(project.workspace.moduleOf("/lib.slang")->root).back();
        if (asksForMember) sema::checkHeader(sema::membersOf(table).front());
        EXPECT_EQ(project.check("/lib.slang"), "/lib.slang:2 E30901, /lib.slang:2 E38106");
    }
}

}  // namespace
}  // namespace slanglens::workspace
