// The physical layout of a module.
#include "emit/spirv/binary.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "emit/spirv/rewrites.h"

namespace slanglens::emit::spirv {
namespace {

void checkLength(uint32_t opcode, size_t operandCount, SourceRange source) {
    const auto check = [&](size_t others, size_t limit, std::string_view what) {
        if (operandCount > others + limit) throw PastLimit{what, limit, source};
    };
    switch (opcode) {
    case spv::OpTypeStruct: check(1, 16383, "the number of a struct's members in SPIR-V"); break;
    case spv::OpTypeFunction: check(2, 255, "the number of a function's parameters in SPIR-V"); break;
    default: check(0, spv::OpCodeMask - 1, "the number of an instruction's operands in SPIR-V");
    }
}

constexpr uint32_t latestVersion = 6;
constexpr size_t longestName = 1000;

Words concatenated(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace

void appendString(Words& words, std::string_view text) {
    const size_t start = words.size();
    words.resize(start + text.size() / 4 + 1);
    for (size_t index = 0; index < text.size(); ++index) {
        words[start + index / 4] |= uint32_t{static_cast<uint8_t>(text[index])} << (index % 4 * 8);
    }
}

void Instructions::add(uint32_t opcode, const Words& operands, SourceRange source) {
    checkLength(opcode, operands.size(), source);
    words.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
    words.insert(words.end(), operands.begin(), operands.end());
    sources.push_back(source);
}

void Instructions::append(const Instructions& other) {
    words.insert(words.end(), other.words.begin(), other.words.end());
    sources.insert(sources.end(), other.sources.begin(), other.sources.end());
}

void Binary::addOnce(Section which, uint32_t opcode, const Words& operands) {
    if (interned_.emplace(concatenated({opcode}, operands), 0).second) section(which).add(opcode, operands);
}

Id Binary::intern(uint32_t opcode, const Words& operands, Id type) {
    Id& id = interned_[concatenated({opcode, type}, operands)];
    if (id == 0) id = addGlobal(opcode, operands, type);
    return id;
}

Id Binary::addGlobal(uint32_t opcode, const Words& operands, Id type, SourceRange source) {
    const Id id = newId();
    requireOpcode(opcode);
    section(Section::Globals).add(opcode, concatenated(type != 0 ? Words{type, id} : Words{id}, operands), source);
    return id;
}

Id Binary::import(std::string_view name) {
    Words text;
    appendString(text, name);
    Id& id = interned_[concatenated({spv::OpExtInstImport}, text)];
    if (id != 0) return id;
    id = newId();
    section(Section::Imports).add(spv::OpExtInstImport, concatenated({id}, text));
    if (name.starts_with("NonSemantic.")) requireExtension("SPV_KHR_non_semantic_info");
    return id;
}

Id Binary::string(std::string_view text) {
    Words words;
    appendString(words, text);
    Id& id = interned_[concatenated({spv::OpString}, words)];
    if (id != 0) return id;
    id = newId();
    section(Section::Strings).add(spv::OpString, concatenated({id}, words));
    return id;
}

void Binary::name(Id id, std::string_view text) {
    if (text.empty()) return;
    Words operands{id};
    appendString(operands, text.substr(0, longestName));
    section(Section::Names).add(spv::OpName, operands);
}

void Binary::decorate(Id id, spv::Decoration decoration, const Words& operands) {
    if (decoration == spv::DecorationBuiltIn) require(findEntry("BuiltIn", operands.at(0)));
    require(findEntry("Decoration", decoration));
    addOnce(Section::Decorations, spv::OpDecorate, concatenated({id, decoration}, operands));
}

void Binary::decorateMember(Id id, uint32_t member, spv::Decoration decoration, const Words& operands) {
    section(Section::Decorations).add(spv::OpMemberDecorate, concatenated({id, member, decoration}, operands));
}

void Binary::requireCapability(uint32_t capability) {
    if (!capabilities_.insert(capability).second) return;
    implied_.insert(capability);
    if (const GrammarEntry* entry = findEntry("Capability", capability)) {
        imply(entry);
        required_.push_back(entry);
    }
}

void Binary::imply(const GrammarEntry* capability) {
    implied_.insert(capability->value);
    for (const std::string_view name : splitWords(capability->capabilities)) imply(findEntry("Capability", name));
}

void Binary::require(const GrammarEntry* entry) {
    if (entry == nullptr || (*entry->capabilities == 0 && entry->coreSince == 0)) return;
    if (std::find(required_.begin(), required_.end(), entry) == required_.end()) required_.push_back(entry);
}

void Binary::requireOpcode(uint32_t opcode) {
    if (opcodes_.insert(opcode).second) require(findEntry("Op", opcode));
}

bool Binary::hasCapability(std::string_view name) const {
    const GrammarEntry* entry = findEntry("Capability", name);
    return entry != nullptr && implied_.count(entry->value) != 0;
}

void Binary::chooseAlternatives() {
    // What has the fewest alternatives goes first, since it may settle the rest.
    std::vector<const GrammarEntry*> entries = required_;
    std::ranges::stable_sort(entries, {},
                             [](const GrammarEntry* entry) { return splitWords(entry->capabilities).size(); });
    for (const GrammarEntry* entry : entries) {
        const std::vector<std::string_view> names = splitWords(entry->capabilities);
        if (!names.empty() && std::ranges::none_of(names, [&](std::string_view name) { return hasCapability(name); }))
            requireCapability(findEntry("Capability", names[0])->value);
    }
    for (const bool takesAny : {false, true}) {
        for (const GrammarEntry* entry : required_) {
            if (entry->coreSince <= version) continue;
            const std::vector<std::string_view> names = splitWords(entry->extensions);
            if (names.empty()) {
                const bool comesWithCapability =
                    *entry->capabilities != 0 && entry->kind != std::string_view("Capability");
                if (!comesWithCapability && entry->coreSince <= latestVersion) requireVersion(entry->coreSince);
            } else if ((names.size() == 1 || takesAny) &&
                       std::ranges::none_of(names, [&](std::string_view name) { return extensions_.contains(name); })) {
                requireExtension(names[0]);
            }
        }
    }
    for (const char* extension : {"SPV_KHR_ray_tracing", "SPV_EXT_mesh_shader", "SPV_NV_shader_invocation_reorder"}) {
        if (extensions_.contains(extension)) requireVersion(4);
    }
}

void Binary::addMemoryModel() {
    const bool isVulkan = hasCapability("VulkanMemoryModel") || hasCapability("CooperativeMatrixKHR") ||
                          hasCapability("CooperativeVectorNV") || hasCapability("CooperativeVectorTrainingNV");
    if (isVulkan) {
        requireCapability(spv::CapabilityVulkanMemoryModel);
        requireCapability(spv::CapabilityVulkanMemoryModelDeviceScope);
        requireVersion(3);
        chooseAlternatives();
        stateCoherence(*this);
    }
    const bool hasAddresses = capabilities_.count(spv::CapabilityPhysicalStorageBufferAddresses) != 0;
    section(Section::MemoryModel)
        .add(spv::OpMemoryModel,
             {hasAddresses ? spv::AddressingModelPhysicalStorageBuffer64 : spv::AddressingModelLogical,
              isVulkan ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
}

Code Binary::finish() {
    requireCapability(spv::CapabilityShader);
    chooseAlternatives();
    addMemoryModel();
    Instructions all;
    all.words = {spv::MagicNumber, 1U << 16 | version << 8, 0, bound_, 0};
    for (const uint32_t capability : capabilities_) all.add(spv::OpCapability, {capability});
    for (const std::string& extension : extensions_) {
        Words text;
        appendString(text, extension);
        all.add(spv::OpExtension, text);
    }
    for (const Instructions& part : sections_) all.append(part);
    return {{}, std::move(all.words), std::move(all.sources)};
}

}  // namespace slanglens::emit::spirv
