#include "base/source.h"

#include <algorithm>

namespace slanglens {

SourceFile::SourceFile(std::string path, std::string text, SegmentId bytes)
    : path_(std::move(path)), text_(std::move(text)), bytes_(bytes) {}

void SourceFile::setText(std::string text) {
    text_ = std::move(text);
    lineStarts_.clear();
}

const std::vector<uint32_t>& SourceFile::lineStarts() const {
    if (!lineStarts_.empty()) return lineStarts_;
    lineStarts_.push_back(0);
    for (uint32_t at = 0; at < text_.size(); ++at) {
        if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) lineStarts_.push_back(at + 1);
    }
    return lineStarts_;
}

uint32_t SourceFile::lineStart(uint32_t line) const {
    return line < lineCount() ? lineStarts()[line] : static_cast<uint32_t>(text_.size());
}

std::string_view SourceFile::lineText(uint32_t line) const {
    const std::string_view whole = std::string_view(text_).substr(0, lineStart(line + 1)).substr(lineStart(line));
    return whole.substr(0, whole.find_last_not_of("\r\n") + 1);
}

LineColumn SourceFile::lineColumn(uint32_t offset) const {
    const std::vector<uint32_t>& starts = lineStarts();
    offset = std::min(offset, static_cast<uint32_t>(text_.size()));
    const auto line =
        static_cast<uint32_t>(std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin() - 1);
    return {line, offset - starts[line]};
}

SourceManager::SourceManager() : segments_(1) {
    files_.push_back(std::make_unique<SourceFile>("", "", SegmentId::None));
}

FileId SourceManager::addFile(std::string path, std::string text) {
    const auto id = static_cast<FileId>(files_.size());
    const SegmentId bytes = addSegment();
    segments_[static_cast<size_t>(bytes)].bytesOf = id;
    files_.push_back(std::make_unique<SourceFile>(std::move(path), std::move(text), bytes));
    return id;
}

SegmentId SourceManager::addSegment() {
    if (freeSegments_.empty()) {
        segments_.emplace_back();
        return static_cast<SegmentId>(segments_.size() - 1);
    }
    const SegmentId id = freeSegments_.back();
    freeSegments_.pop_back();
    return id;
}

void SourceManager::setPositions(SegmentId segment, std::vector<FileRange> tokens) {
    segments_[static_cast<size_t>(segment)].tokens = std::move(tokens);
}

void SourceManager::removeSegment(SegmentId segment) {
    segments_[static_cast<size_t>(segment)] = {};
    freeSegments_.push_back(segment);
}

SourceRange SourceManager::bytes(FileRange range) const { return {file(range.file).bytes_, range.begin, range.end}; }

FileRange SourceManager::resolve(SourceRange range) const {
    const Segment& segment = segments_[static_cast<size_t>(range.segment)];
    if (segment.bytesOf != FileId::None) return {segment.bytesOf, range.first, range.last};
    if (segment.tokens.empty()) return {};
    const size_t limit = segment.tokens.size() - 1;
    FileRange result = segment.tokens[std::min<size_t>(range.first, limit)];
    const FileRange last = segment.tokens[std::min<size_t>(range.last, limit)];
    // Macros and includes can put the two ends out of order or in different files.
    if (last.file == result.file) result.end = std::max(result.end, last.end);
    return result;
}

std::string_view SourceManager::text(SourceRange range) const {
    const FileRange where = resolve(range);
    const std::string_view whole = file(where.file).text();
    return whole.substr(std::min<size_t>(where.begin, whole.size()), where.end - where.begin);
}

}  // namespace slanglens
