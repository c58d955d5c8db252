// Source text, and the two kinds of position in it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens {

enum class FileId : uint32_t { None };
enum class SegmentId : uint32_t { None };

/// Bytes `begin` to `end` of a file's current text.
struct FileRange {
    FileId file = FileId::None;
    uint32_t begin = 0;
    uint32_t end = 0;

    bool valid() const { return file != FileId::None; }
    /// The end counts, since a cursor just behind a word is on that word.
    bool touches(FileId where, uint32_t offset) const { return file == where && begin <= offset && offset <= end; }
    bool operator==(const FileRange&) const = default;
};

/// Tokens `first` to `last` of a segment, which is a file's header or one function body.
///
/// Trees, diagnostics and IR hold these and not byte offsets. An edit that leaves a segment's tokens as they were
/// only replaces its table of positions, and all that was computed from it stays true.
struct SourceRange {
    SegmentId segment = SegmentId::None;
    uint32_t first = 0;
    uint32_t last = 0;

    bool valid() const { return segment != SegmentId::None; }
    SourceRange to(SourceRange end) const {
        return end.segment == segment ? SourceRange{segment, first, end.last} : *this;
    }
    bool operator==(const SourceRange&) const = default;
};

/// Bytes `begin` to `oldEnd` of a file's old text have become bytes `begin` to `newEnd` of its current one.
struct FileEdit {
    FileId file = FileId::None;
    std::string oldText;
    uint32_t begin = 0;
    uint32_t oldEnd = 0;
    uint32_t newEnd = 0;

    /// Moves the ends of an old range that lie behind the edit.
    void shift(FileRange& range) const {
        if (range.end < oldEnd || range.file != file) return;
        if (range.end > oldEnd || range.begin >= oldEnd) range.end += newEnd - oldEnd;
        if (range.begin >= oldEnd) range.begin += newEnd - oldEnd;
    }
};

/// Both count from zero, and the column counts bytes.
struct LineColumn {
    uint32_t line = 0;
    uint32_t column = 0;
};

class SourceFile {
public:
    SourceFile(std::string path, std::string text, SegmentId bytes);

    const std::string& path() const { return path_; }
    const std::string& text() const { return text_; }
    void replace(uint32_t begin, uint32_t end, std::string_view inserted);

    uint32_t lineCount() const { return static_cast<uint32_t>(lineStarts().size()); }
    uint32_t lineStart(uint32_t line) const;
    /// Without its line ending.
    std::string_view lineText(uint32_t line) const;
    LineColumn lineColumn(uint32_t offset) const;

private:
    friend class SourceManager;
    const std::vector<uint32_t>& lineStarts() const;
    /// Brings `lineStarts_` up to date with an edit that `text_` already has.
    void moveLines(uint32_t begin, uint32_t oldEnd, uint32_t newEnd);

    std::string path_;
    std::string text_;
    SegmentId bytes_;
    mutable std::vector<uint32_t> lineStarts_;
};

/// Owns the text of files and the position tables of segments.
class SourceManager {
public:
    SourceManager();
    /// One whose segments others can resolve too, also while it gains more on another thread. It has room for so many.
    static SourceManager forSharing(size_t segmentCount);
    /// From now on it also resolves the segments of that one, whose files it must have under the same ids.
    void share(const SourceManager& other) { shared_ = other.segments_.data(); }

    FileId addFile(std::string path, std::string text);
    SourceFile& file(FileId id) { return *files_[static_cast<size_t>(id)]; }
    const SourceFile& file(FileId id) const { return *files_[static_cast<size_t>(id)]; }

    /// Replaces the file's text. Positions stay as they were.
    FileEdit setText(FileId id, std::string text);

    SegmentId addSegment();
    /// Says where each of the segment's tokens now is.
    void setPositions(SegmentId segment, std::vector<FileRange> tokens);
    /// The same without a copy: the positions are the `range` fields of tokens, which must stay where they are.
    template <typename Token>
    void borrowPositions(SegmentId segment, std::span<const Token> tokens) {
        own(segment).view = {&tokens.front().range, sizeof(Token), tokens.size()};
    }
    /// For positions that were set, and not borrowed.
    void shiftPositions(SegmentId segment, const FileEdit& edit);
    /// Lets a later `addSegment` reuse the id.
    void removeSegment(SegmentId segment);

    /// A range over raw bytes, for what comes before tokens. It does not follow edits.
    SourceRange bytes(FileRange range) const;
    FileRange resolve(SourceRange range) const;
    std::string_view text(SourceRange range) const;

private:
    struct Positions {
        const FileRange* first = nullptr;
        /// In bytes.
        size_t stride = 0;
        size_t count = 0;

        /// An index past the end means the last.
        FileRange operator[](size_t index) const;
    };

    struct Segment {
        FileId bytesOf = FileId::None;
        Positions view;
        std::vector<FileRange> tokens;
    };

    /// Set in the ids of shared segments.
    static constexpr uint32_t sharedBit = 1U << 31;

    Segment& own(SegmentId id) { return segments_[static_cast<uint32_t>(id) & ~sharedBit]; }

    bool isForSharing_ = false;
    const Segment* shared_ = nullptr;
    std::vector<std::unique_ptr<SourceFile>> files_;
    std::vector<Segment> segments_;
    std::vector<SegmentId> freeSegments_;
};

}  // namespace slanglens
