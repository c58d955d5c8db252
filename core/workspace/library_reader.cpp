#include "workspace/library_reader.h"

#include <algorithm>

namespace slanglens::workspace {

using builtins::LibraryKey;

LibraryReader::LibraryReader(FileStore& store) : isRead_(library_.parts.size()) {
    store.sources().share(parts_.sources());
}

void LibraryReader::readDeclarations(Name name, const Declare& declare) {
    readKeyed(library_.declared, name, askedNames_, declare);
}

void LibraryReader::readExtensions(Name target, const Declare& declare) {
    readKeyed(library_.extended, target, askedTargets_, declare);
}

void LibraryReader::readWanted(const std::function<bool(std::string_view)>& isWanted, const Declare& declare) {
    std::string_view unwanted;
    for (const LibraryKey& key : library_.declared) {
        const std::string_view name = library_.text(key.name);
        if (isRead_[key.part] || name == unwanted) continue;
        if (isWanted(name)) {
            readPart(key.part, declare);
        } else {
            unwanted = name;
        }
    }
}

void LibraryReader::readAll(const Declare& declare) {
    for (size_t index = 0; index < isRead_.size(); ++index) readPart(index, declare);
}

void LibraryReader::readKeyed(std::span<const LibraryKey> keys, Name name, HashSet<Name>& asked,
                              const Declare& declare) {
    if (asked.contains(name)) return;
    const auto nameOf = [&](const LibraryKey& key) { return library_.text(key.name); };
    for (const LibraryKey& key : std::ranges::equal_range(keys, name.text(), {}, nameOf)) readPart(key.part, declare);
    // Only now, since parsing may throw.
    asked.insert(name);
}

void LibraryReader::readPart(size_t index, const Declare& declare) {
    if (isRead_[index]) return;
    const syntax::ParsedFile& part = parts_.part(index);
    isRead_[index] = true;
    declare(part);
}

}  // namespace slanglens::workspace
