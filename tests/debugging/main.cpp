// Holds the debugger's recordings to the optimized code, to `printf` and to finite differences.
//
//   debug_oracles corpus FOLDER [N]     every Nth run case of FOLDER/cases.jsonl
//   debug_oracles files FOLDER          the `computeMain` of each file under it, with no inputs
//   debug_oracles random FIRST COUNT    the random programs with these seeds
//   debug_oracles source SEED           prints one of those
//   debug_oracles speed [FILE...]       times long runs, or the first stop of each file
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/debugging/subject.h"
#include "tests/random/program.h"

using namespace slanglens;
using namespace slanglens::debugging;

namespace {

constexpr size_t printsInProgram = 3;
constexpr size_t gradientsInProgram = 20;

constexpr const char* entryPoint = R"(
RWStructuredBuffer<float> result;
static float seen;
[Differentiable] float loss(float x[4]) { let y = f(x); seen = detach(y); return y; }
[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float x[4] = { result[1], result[2], result[3], result[4] };
    var p = diffPair(x);
    bwd_diff(loss)(p, 1.0);
    result[0] = seen;
    result[5] = effects;
    result[6] = fwd_diff(f)(diffPair(x, x)).d;
    for (int i = 0; i < 4; i++) result[i + 1] = p.d[i];
}
)";

class Judge {
public:
    template <typename Check>
    void judge(const std::string& name, Check check) {
        try {
            check(tally_);
        } catch (const std::exception& found) {
            fmt::print("{}: {}\n", name, found.what());
            std::fflush(stdout);
            ++failures_;
        }
    }

    int finish() const {
        for (const auto& [what, count] : tally_) fmt::print("{:>10} {}\n", count, what);
        fmt::print("{:>10} failures\n", failures_);
        return failures_ == 0 && tally_.contains("scalars that equal a printf") ? 0 : 1;
    }

private:
    Tally tally_;
    uint64_t failures_ = 0;
};

void describe(Subject& subject, const std::filesystem::path& folder, const nlohmann::json& entry) {
    using Texts = std::vector<std::string>;
    subject.selection = {.path = subject.host.canonical((folder / entry.at("file").get<std::string>()).string()),
                         .entries = {entry.at("entry").get<std::string>()},
                         .stages = {Stage::Compute},
                         .conformances = entry.value("conformances", Texts())};
    if (entry.value("matrix_layout", "") == "row") subject.selection.matrixLayout = MatrixLayout::RowMajor;
    subject.host.options.macros = entry.value("defines", Texts());
    subject.host.options.version = parseLanguageVersion(entry.value("std", ""));
    subject.groups = entry.at("groups");
    for (const nlohmann::json& buffer : entry.at("buffers")) {
        std::vector<uint8_t>& bytes = subject.bindings.buffers[buffer.at("name")].bytes;
        const std::string hex = buffer.at("hex");
        for (size_t at = 0; at < hex.size(); at += 2)
            bytes.push_back(static_cast<uint8_t>(std::stoi(hex.substr(at, 2), nullptr, 16)));
        bytes.resize(buffer.at("size"));
    }
}

int checkCorpus(const std::filesystem::path& folder, uint64_t stride) {
    Judge judge;
    std::ifstream lines(folder / "cases.jsonl");
    uint64_t count = 0;
    for (std::string line; std::getline(lines, line);) {
        const nlohmann::json entry = nlohmann::json::parse(line);
        if (entry.at("kind") != "run" || count++ % stride != 0) continue;
        judge.judge(entry.at("file"), [&](Tally& tally) {
            Subject subject;
            describe(subject, folder, entry);
            subject.random.seed(count);
            if (checkStepping(subject, tally)) checkPrints(subject, printsInProgram, tally);
        });
    }
    return judge.finish();
}

int checkFiles(const std::filesystem::path& folder) {
    Judge judge;
    for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(folder)) {
        if (path.extension() != ".slang") continue;
        judge.judge(path.string(), [&](Tally& tally) {
            Subject subject;
            subject.selection = {.path = path.string(), .entries = {"computeMain"}, .stages = {Stage::Compute}};
            if (checkStepping(subject, tally)) checkPrints(subject, printsInProgram, tally);
        });
    }
    return judge.finish();
}

std::string sourceOf(uint64_t seed) {
    return "import prelude;\n" + random::inDoublePrecision(random::toSource(random::generate(seed)) + entryPoint);
}

int checkRandom(uint64_t first, uint64_t count) {
    Judge judge;
    for (uint64_t seed = first; seed < first + count; ++seed) {
        judge.judge(fmt::format("seed {}", seed), [&](Tally& tally) {
            Subject subject;
            subject.selection.path = "/random.slang";
            subject.host.files = {{"/random.slang", sourceOf(seed)},
                                  {"/prelude.slang", random::inDoublePrecision(random::prelude())}};
            subject.random.seed(seed);
            std::array<double, 7> numbers{};
            for (double& number : numbers) number = (static_cast<double>(subject.random() % 6144) - 3071.5) / 2048;
            const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(numbers)>>(numbers);
            subject.bindings.buffers["result"].bytes.assign(bytes.begin(), bytes.end());
            if (!checkStepping(subject, tally)) throw Disagreement("it does not run");
            checkGradients(subject, gradientsInProgram, tally);
            checkPrints(subject, printsInProgram, tally);
        });
    }
    return judge.finish();
}

int perform(const std::vector<std::string>& words) {
    const std::string& command = words.at(0);
    if (command == "corpus")
        return checkCorpus(std::filesystem::absolute(words.at(1)), words.size() > 2 ? std::stoull(words[2]) : 1);
    if (command == "files") return checkFiles(std::filesystem::absolute(words.at(1)));
    if (command == "random") return checkRandom(std::stoull(words.at(1)), std::stoull(words.at(2)));
    if (command == "source") {
        fmt::print("{}", sourceOf(std::stoull(words.at(1))));
        return 0;
    }
    if (command != "speed") throw std::invalid_argument(command);
    if (words.size() == 1) measureSpeed();
    for (size_t at = 1; at < words.size(); ++at) measureStart(std::filesystem::absolute(words[at]).string());
    return 0;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        return perform({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr,
                     "%s\nusage: debug_oracles corpus FOLDER [N] | files FOLDER | random FIRST COUNT | source SEED | "
                     "speed [FILE...]\n",
                     error.what());
        return 2;
    }
}
